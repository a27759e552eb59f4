#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <libxml/xpath.h>

#include "base/status.h"
#include "crawl/spec.h"

namespace ladle::crawl {

// A value for each field. Nothing is NULL.
using Record = std::vector<std::optional<std::string>>;

struct Harvest {
  std::vector<Record> records;
  std::vector<std::string> links;  // As written.
  std::string base;                // That of a base element, or empty.
};

// Applies a crawl's XPaths to its pages. For one thread.
class Extractor {
 public:
  // Refuses an XPath that is not well formed. `spec` must outlive the result.
  static Result<Extractor> Compile(const CrawlSpec& spec);

  Result<Harvest> Extract(xmlDoc& page, const std::string& url);

  // Refuses the first XPath that has matched nothing in any page so far.
  Status CheckAllMatched() const;

 private:
  struct Path {
    std::string shown;  // With its option.
    std::shared_ptr<xmlXPathCompExpr> compiled;
    bool has_matched = false;
  };
  class Evaluation;

  explicit Extractor(const CrawlSpec& spec) : spec_(&spec) {}

  static Result<Path> CompilePath(const std::string& option, const std::string& xpath);
  Result<Record> RecordAt(xmlNode* node, Evaluation& evaluation);

  const CrawlSpec* spec_;
  Path each_;
  Path base_;
  std::vector<Path> fields_;
  std::vector<Path> next_;
};

}  // namespace ladle::crawl
