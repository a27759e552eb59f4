// What the shell prints, laid out as Sqoop's own does, to the spaces at the ends of lines. Each
// text is of whole lines. Times are in the local zone.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sqoop2/model.h"

namespace ladle::shell {

// With escapes for the control characters that a terminal would obey, but for tabs and line feeds.
std::string Printable(std::string_view text);

using Row = std::vector<std::string>;
std::string Table(const Row& headers, std::span<const Row> rows);

// Its name, if the server gave it no label.
std::string LabelOf(const sqoop2::Resources& resources, const std::string& name);

// Of an input that is neither a list nor a map, as it would be typed.
std::string ValueText(const sqoop2::Input& input);
// The items of a list, or the entries of a map without their secrets.
std::vector<std::string> ItemsOf(const sqoop2::Input& input);

// The names, types and help of forms of one `kind`, such as "FROM Job".
std::string Declarations(const sqoop2::Forms& forms, std::string_view kind,
                         const sqoop2::Resources& resources);
std::string Values(const sqoop2::Forms& forms, const sqoop2::Resources& resources);

std::string Directions(const sqoop2::Connector& connector);
std::string Details(const sqoop2::Connector& connector);
// "(Enabled: true, Created by ...)", with no line feed.
std::string Provenance(bool enabled, const sqoop2::Audit& audit);

std::string Header(const sqoop2::Submission& run, std::string_view server_url, bool verbose);
std::string ProgressLine(const sqoop2::Submission& run);
std::string Footer(const sqoop2::Submission& run, bool verbose);
std::string SubmissionTable(std::span<const sqoop2::Submission> runs);

std::string ExceptionText(std::span<const sqoop2::Exception> chain, bool verbose);

}  // namespace ladle::shell
