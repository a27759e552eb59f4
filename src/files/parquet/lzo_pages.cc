#include "files/parquet/lzo_pages.h"

#include <string>
#include <utility>

#include <arrow/buffer.h>
#include <parquet/column_page.h>
#include <parquet/exception.h>

#include "files/codec.h"

namespace ladle {
namespace {

constexpr size_t kMostPageBytes = size_t{256} << 20;

// The first `plain_bytes` are not compressed.
std::shared_ptr<arrow::Buffer> Unpacked(const parquet::Page& page, int64_t plain_bytes = 0) {
  if (plain_bytes > page.size())
    throw parquet::ParquetException("a page is shorter than its levels");
  const std::string_view bytes(*page.buffer());
  std::string plain(bytes.substr(0, plain_bytes));
  PARQUET_THROW_NOT_OK(DecompressBlock(Codec::kLzo, Framing::kHadoop, bytes.substr(plain_bytes),
                                       kMostPageBytes, plain));
  return arrow::Buffer::FromString(std::move(plain));
}

class LzoPages final : public parquet::PageReader {
 public:
  explicit LzoPages(std::unique_ptr<parquet::PageReader> packed) : packed_(std::move(packed)) {}

  std::shared_ptr<parquet::Page> NextPage() override {
    std::shared_ptr<parquet::Page> page = packed_->NextPage();
    if (page == nullptr) return page;
    if (page->type() == parquet::PageType::DICTIONARY_PAGE) {
      const auto& own = static_cast<const parquet::DictionaryPage&>(*page);
      return std::make_shared<parquet::DictionaryPage>(Unpacked(own), own.num_values(),
                                                       own.encoding());
    }
    if (page->type() == parquet::PageType::DATA_PAGE) {
      const auto& own = static_cast<const parquet::DataPageV1&>(*page);
      return std::make_shared<parquet::DataPageV1>(
          Unpacked(own), own.num_values(), own.encoding(), own.definition_level_encoding(),
          own.repetition_level_encoding(), own.uncompressed_size());
    }
    const auto& own = static_cast<const parquet::DataPageV2&>(*page);
    if (!own.is_compressed()) return page;
    const int32_t definitions = own.definition_levels_byte_length();
    const int32_t repetitions = own.repetition_levels_byte_length();
    return std::make_shared<parquet::DataPageV2>(
        Unpacked(own, int64_t{definitions} + repetitions), own.num_values(), own.num_nulls(),
        own.num_rows(), own.encoding(), definitions, repetitions, own.uncompressed_size());
  }

  void set_max_page_header_size(uint32_t size) override { packed_->set_max_page_header_size(size); }

 private:
  std::unique_ptr<parquet::PageReader> packed_;
};

}  // namespace

std::unique_ptr<parquet::PageReader> UnpackLzoPages(std::unique_ptr<parquet::PageReader> packed) {
  return std::make_unique<LzoPages>(std::move(packed));
}

}  // namespace ladle
