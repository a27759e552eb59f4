// Each SerDe's decoder and encoder, for rows.cc to choose from. They know only UTF-8.
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "files/serde/rows.h"
#include "files/text/decoder.h"

namespace ladle::serde {

class RowDecoder {
 public:
  virtual ~RowDecoder() = default;

  // Gives the wanted columns.
  virtual Result<arrow::ArrayDataVector> Decode(Cells rows, Scratch& scratch) = 0;
};

// A SerDe whose rows are fields, in the order of the columns.
class FieldsDecoder : public RowDecoder {
 public:
  Result<arrow::ArrayDataVector> Decode(Cells rows, Scratch& scratch) final;

  struct Wanted {
    int position = 0;
    std::unique_ptr<text::ColumnDecoder> decoder;
    std::vector<std::string_view> cells = {};
  };

 protected:
  FieldsDecoder(const HiveText& format, size_t column_count, std::vector<Wanted> wanted,
                Rules rules);

  // Fills `fields`, which are NULL at first, and returns how many the row has. It may stop early
  // if there are fewer `fields` than columns.
  virtual Result<size_t> Split(int64_t row, std::string_view text, Cells fields,
                               Scratch& scratch) = 0;

  // A query counts a row that has such a `problem`, and an export refuses it.
  Status Object(int64_t row, std::string_view problem, std::string_view outcome);

  size_t column_count() const { return column_count_; }

 private:
  size_t column_count_;
  bool is_strict_;
  bool is_plain_;
  std::vector<Wanted> wanted_;
  Rules rules_;
  std::vector<std::string_view> fields_;
  std::string objection_;
  int64_t objections_ = 0;
};

// What a decoder is asked for. It must not keep the references.
struct Reading {
  const HiveText& format;
  const Schema& schema;
  std::span<const int> wanted;
  const Rules& rules;

  // `make` gives the decoder of a column.
  template <typename Make>
  Result<std::vector<FieldsDecoder::Wanted>> Decoders(Make make) const {
    std::vector<FieldsDecoder::Wanted> all;
    for (const int position : wanted) {
      ARROW_ASSIGN_OR_RAISE(auto decoder, make(schema[position]));
      all.push_back({position, std::move(decoder)});
    }
    return all;
  }
};

using Decoder = Result<std::unique_ptr<RowDecoder>>;
using Encoder = Result<std::unique_ptr<RowEncoder>>;

Decoder MakeDelimitedDecoder(const Reading& reading);
Decoder MakeDecoder(const CsvRows& csv, const Reading& reading);
Decoder MakeDecoder(const RegexRows& regex, const Reading& reading);
Decoder MakeDecoder(const JsonRows& json, const Reading& reading);

Encoder MakeDelimitedEncoder(const HiveText& format, const Schema& schema, const Rules& rules);
Encoder MakeEncoder(const CsvRows& csv, const HiveText& format, const Schema& schema,
                    const Rules& rules);
Encoder MakeEncoder(const RegexRows& regex, const HiveText& format, const Schema& schema,
                    const Rules& rules);
Encoder MakeEncoder(const JsonRows& json, const HiveText& format, const Schema& schema,
                    const Rules& rules);

}  // namespace ladle::serde
