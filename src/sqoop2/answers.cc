#include "sqoop2/answers.h"

#include "base/strings.h"
#include "files/codec.h"

namespace ladle::sqoop2 {

Result<Codec> CodecIn(const Forms& to) {
  const std::string choice = to.Get<std::string>(hdfs::kCompression).value_or("NONE");
  return CodecNamed(choice == "CUSTOM" ? std::string(Trim(TextIn(to, hdfs::kCustomCodec)))
                                       : choice);
}

bool HasVariable(std::string_view value) {
  for (size_t at = 0; (at = value.find("${", at)) != value.npos; ++at) {
    if (!value.substr(at).starts_with("${user.name}")) return true;
  }
  return false;
}

}  // namespace ladle::sqoop2
