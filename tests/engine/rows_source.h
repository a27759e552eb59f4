#pragma once

#include "engine/connector.h"
#include "tests/files/text_folder.h"

namespace ladle {

// Gives its rows three at a time.
class RowsSource final : public Source {
 public:
  RowsSource(Schema schema, TextRows rows) : schema_(std::move(schema)), rows_(std::move(rows)) {}

  Result<std::unique_ptr<Snapshot>> Pin(const PinRequest& /*request*/) override {
    return std::make_unique<View>(*this);
  }
  Result<std::unique_ptr<Reader>> Read(const Split& /*split*/, std::stop_token /*stop*/) override {
    return std::make_unique<View>(*this);
  }

 private:
  struct View final : Snapshot, Reader {
    explicit View(const RowsSource& given) : source(given), rest(given.rows_) {}

    const Schema& schema() const override { return source.schema_; }
    Result<std::vector<Split>> Divide(int /*wanted*/) override { return std::vector<Split>(1); }
    std::string Locate(int64_t row) override { return fmt::format("row {}", row); }
    Result<Batch> Next() override {
      const auto some = rest.first(std::min<size_t>(rest.size(), 3));
      rest = rest.subspan(some.size());
      return some.empty() ? nullptr : BatchOf(schema(), {some.begin(), some.end()});
    }

    const RowsSource& source;
    std::span<const TextRow> rest;
  };

  Schema schema_;
  TextRows rows_;
};

}  // namespace ladle
