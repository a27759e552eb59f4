#pragma once

#include <initializer_list>
#include <string_view>
#include <utility>

#include "sqoop2/connectors.h"
#include "tests/support/status.h"

namespace ladle::sqoop2 {

using Values = std::initializer_list<std::pair<std::string_view, InputValue>>;

// Sets those of the inputs that the forms have.
inline void Fill(Forms& forms, Values values) {
  for (const auto& [name, value] : values) {
    if (Input* input = forms.Find(name)) input->value = value;
  }
}

inline Link LinkWith(std::string_view connector, Values values) {
  Link link = Must(NewLink(connector));
  link.name = connector;
  Fill(link.forms, {{jdbc::kDriver, "org.postgresql.Driver"},
                    {jdbc::kUrl, "jdbc:postgresql://127.0.0.1:1/db"}});
  Fill(link.forms, values);
  return link;
}

// Its links are those of LinkWith().
inline Job JobWith(std::string_view from, std::string_view to, Values values) {
  Job job = Must(NewJob(LinkWith(from, {}), LinkWith(to, {})));
  job.name = "job";
  for (Forms* forms : {&job.from.forms, &job.to.forms, &job.driver}) {
    Fill(*forms, {{jdbc::kFromTable, "t"},
                  {jdbc::kToTable, "t"},
                  {hdfs::kInputDirectory, "/in"},
                  {hdfs::kOutputDirectory, "/out"}});
    Fill(*forms, values);
  }
  return job;
}

}  // namespace ladle::sqoop2
