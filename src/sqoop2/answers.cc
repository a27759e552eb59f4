#include "sqoop2/answers.h"

#include "base/strings.h"
#include "files/codec.h"

namespace ladle::sqoop2 {

Result<Codec> CodecIn(const Forms& to) {
  const std::string choice = to.Get<std::string>(hdfs::kCompression).value_or("NONE");
  return CodecNamed(choice == "CUSTOM" ? std::string(Trim(TextIn(to, hdfs::kCustomCodec)))
                                       : choice);
}

// A name that is itself made of variables may come out as env.NAME.
bool ReadsEnvironment(std::string_view value) {
  for (size_t at = 0; (at = value.find("${", at)) != value.npos;) {
    at += 2;
    const std::string_view name = value.substr(at, value.find('}', at) - at);
    if (name.starts_with("env.") || name.find('$') != name.npos) return true;
  }
  return false;
}

}  // namespace ladle::sqoop2
