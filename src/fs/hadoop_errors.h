// The exceptions that HDFS answers with, over either protocol: what each means, and its wording.
#pragma once

#include <string>
#include <string_view>

namespace ladle {

struct HadoopException {
  enum class Kind {
    kOther,
    kMissing,  // Nothing is at the path, or a file is where it needs a directory.
    kStandby,  // Ask the next NameNode.
    kPassing,  // Wait, and ask again.
  };

  std::string class_name;  // With or without its package.
  std::string message;     // It may have a stack trace.

  Kind kind() const;
  // Whether the user lacks a permission on a path.
  bool is_denial() const { return message.starts_with("Permission denied"); }

  // One line: "`host`: the cause; the remedy".
  std::string Explain(std::string_view host) const;
};

}  // namespace ladle
