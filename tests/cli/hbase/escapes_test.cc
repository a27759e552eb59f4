#include "cli/hbase/escapes.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "base/strings.h"

namespace ladle::hbase {
namespace {

TEST(HBaseEscapes, LeaveTextAlone) {
  EXPECT_EQ(Escaped(R"(张伟 Zoë 🙂 C:\xyz)"), R"(张伟 Zoë 🙂 C:\xyz)");
  EXPECT_EQ(Escaped("\xE5\xBC \xC2\x9B\t"), R"(\xE5\xBC \xC2\x9B\x09)");
}

RC_GTEST_PROP(HBaseEscapes, GiveUtf8ThatReadsBack, ()) {
  const auto piece =
      rc::gen::oneOf(rc::gen::element('\\', 'x', '4', 'F'), rc::gen::arbitrary<char>());
  const auto bytes = *rc::gen::container<std::string>(piece);
  for (const Controls controls : {Controls::kEscaped, Controls::kKept}) {
    RC_ASSERT(IsUtf8(Escaped(bytes, controls)));
    RC_ASSERT(Unescaped(Escaped(bytes, controls)) == bytes);
  }
}

}  // namespace
}  // namespace ladle::hbase
