#include "hbase/source.h"

#include <algorithm>
#include <map>
#include <ranges>

#include <fmt/ranges.h>

#include "base/strings.h"
#include "engine/parcel.h"
#include "hbase/page_reader.h"
#include "hbase/survey.h"
#include "net/carried.h"

namespace ladle::hbase {
namespace {

Pick PickOf(std::string name, std::string cell, bool is_text = true) {
  return {{.name = std::move(name), .type = Type::Of(is_text ? Kind::kString : Kind::kBinary)},
          std::move(cell)};
}

// A split's ranges are the numbers of its regions.
class RegionSnapshot final : public Snapshot {
 public:
  RegionSnapshot(std::string table, Schema schema, std::vector<KeyRange> regions,
                 std::optional<int64_t> rows)
      : table_(std::move(table)),
        schema_(std::move(schema)),
        regions_(std::move(regions)),
        rows_(rows) {}

  const Schema& schema() const override { return schema_; }

  Result<std::vector<Split>> Divide(int wanted) override {
    std::vector<Split> splits(std::min<size_t>(wanted, regions_.size()));
    for (size_t region = 0; region < regions_.size(); ++region) {
      const size_t index = region * splits.size() / regions_.size();
      splits[index].index = static_cast<int>(index);
      splits[index].ranges.push_back(std::to_string(region));
    }
    return splits;
  }

  std::optional<int64_t> EstimateRows() override { return rows_; }
  std::string Name() const override { return "HBase table " + table_; }

  std::vector<std::string> Describe(const Split& split) const override {
    std::vector<std::string> lines;
    for (const std::string& region : split.ranges) {
      const auto& [start, stop] = regions_[std::stoul(region)];
      lines.push_back(fmt::format("keys from {} to {}", start.empty() ? "the first" : Shown(start),
                                  stop.empty() ? "the last" : "before " + Shown(stop)));
    }
    return lines;
  }

 private:
  std::string table_;
  Schema schema_;
  std::vector<KeyRange> regions_;
  std::optional<int64_t> rows_;
};

// Gives the pages of some regions in turn, from the survey if there is one.
class RegionPages {
 public:
  RegionPages(Gateway gateway, const Scan& scan, const std::vector<KeyRange>& regions,
              const Survey* survey, std::vector<std::string> own)
      : gateway_(std::move(gateway)),
        scan_(scan),
        regions_(regions),
        survey_(survey),
        own_(std::move(own)) {}

  Status Next(Page& page) {
    page.Clear();
    for (; done_ < own_.size(); ++done_, pages_ = 0) {
      const size_t region = std::stoul(own_[done_]);
      if (survey_ == nullptr && pages_ == 0) {
        scan_.range = regions_[region];
        scanner_.emplace(gateway_, scan_);
      }
      ARROW_RETURN_NOT_OK(scanner_ ? scanner_->Next(page) : survey_->Load(region, pages_, page));
      ++pages_;
      if (!page.rows().empty()) break;
    }
    return Status::OK();
  }

 private:
  Gateway gateway_;
  Scan scan_;
  const std::vector<KeyRange>& regions_;
  const Survey* survey_;
  std::vector<std::string> own_;
  size_t done_ = 0;
  size_t pages_ = 0;  // Of the region that is not done.
  std::optional<Scanner> scanner_;
};

struct RegionsReading {
  Address address;
  Scan scan;
  std::vector<KeyRange> regions;  // Just those of the split.
  std::vector<Pick> picks;
  Rules rules;

  Result<std::unique_ptr<Reader>> operator()(Site& /*site*/, const std::stop_token& stop) const {
    std::vector<std::string> all(regions.size());
    for (size_t i = 0; i < all.size(); ++i) all[i] = std::to_string(i);
    auto pages = std::make_shared<RegionPages>(Gateway(address, stop), scan, regions, nullptr, all);
    return MakePageReader(picks, rules, [pages](Page& page) { return pages->Next(page); });
  }
};

class ScanningSource final : public Source {
 public:
  ScanningSource(Address address, ScanSpec spec, std::filesystem::path scratch, Rules rules)
      : address_(std::move(address)),
        spec_(std::move(spec)),
        scratch_(std::move(scratch)),
        rules_(std::move(rules)) {}

  Result<std::unique_ptr<Snapshot>> Pin(const PinRequest& request) override {
    const std::string& table = spec_.table.name;
    Gateway gateway(address_, request.stop);
    scan_ = {.table = table, .columns = ScannedColumns()};
    ARROW_RETURN_NOT_OK(gateway.Require(table, scan_.columns));
    address_ = gateway.address();
    ARROW_ASSIGN_OR_RAISE(regions_, gateway.Regions(table));
    survey_.reset();
    if (NeedsSurvey(layout()))
      ARROW_RETURN_NOT_OK(
          survey_.emplace(scratch_).Take(gateway, scan_, regions_, request.readers));
    ARROW_ASSIGN_OR_RAISE(picks_, Choose(AllPicks()));

    Schema schema;
    const Schema declared = request.sink_schema.value_or(Schema());
    for (Pick& pick : picks_) {
      Type& type = pick.column.type;
      if (const auto found = FindColumn(declared, pick.column.name);
          found && !IsNested(type.kind)) {
        // Whether text fits its column is for the Sink to say.
        const Column& wanted = declared[*found];
        if (wanted.type.kind == Kind::kString || wanted.type.kind == Kind::kBinary) {
          type = Type::Of(wanted.type.kind);
        } else if (!IsNested(wanted.type.kind) && wanted.type.kind != Kind::kNull) {
          type = wanted.type;
          pick.column.declared = wanted.declared;
          pick.column.takes_odd_values = wanted.takes_odd_values;
        }
      }
      schema.push_back(pick.column);
    }
    return std::make_unique<RegionSnapshot>(
        table, std::move(schema), regions_,
        survey_ ? std::optional(survey_->rows()) : std::nullopt);
  }

  Result<std::unique_ptr<Reader>> Read(const Split& split, std::stop_token stop) override {
    auto pages = std::make_shared<RegionPages>(Gateway(address_, std::move(stop)), scan_, regions_,
                                               survey_ ? &*survey_ : nullptr, split.ranges);
    return MakePageReader(picks_, rules_, [pages](Page& page) { return pages->Next(page); });
  }

  Result<Parcel> Share(const Split& split) override {
    if (survey_) return Status::NotImplemented("its rows were read as their columns were found");
    RegionsReading reading = {address_, scan_, {}, picks_, rules_};
    for (const std::string& region : split.ranges)
      reading.regions.push_back(regions_[std::stoul(region)]);
    return Wrap<Reading>(reading);
  }

 private:
  const Layout& layout() const { return spec_.table.layout; }
  std::string KeyName() const { return layout().key.empty() ? kRowKey : layout().key[0]; }

  bool IsBound(std::string_view column) const {
    return std::ranges::count(layout().bindings, column, &Binding::column) > 0;
  }

  // The cells of the key's columns: its parts, or what stands in for a row's values if it has none.
  std::string CellOfKey(const std::string& column) const {
    return fmt::format("{}:{}", FamilyOf(layout().bindings[0].cell), column);
  }

  std::vector<std::string> ScannedColumns() const {
    std::vector<std::string> families = layout().families;
    std::vector<std::string> cells;
    for (const Binding& binding : layout().bindings) {
      if (binding.is_map) families.emplace_back(FamilyOf(binding.cell));
      cells.push_back(binding.cell);
    }
    for (const std::string& column : layout().key) {
      if (!layout().bindings.empty()) cells.push_back(CellOfKey(column));
    }
    // Naming a cell would narrow its family.
    std::erase_if(cells, [&](const std::string& cell) {
      return std::ranges::count(families, FamilyOf(cell)) > 0;
    });
    cells.insert(cells.end(), families.begin(), families.end());
    return cells;
  }

  std::vector<Pick> AllPicks() const {
    std::vector<Pick> picks;
    if (layout().key.size() <= 1) {
      if (!IsBound(KeyName()))
        picks.push_back(PickOf(KeyName(), "", !survey_ || survey_->keys_are_text()));
    } else if (!survey_) {
      for (const std::string& column : layout().key) {
        if (!IsBound(column)) picks.push_back(PickOf(column, CellOfKey(column)));
      }
    }
    for (const Binding& binding : layout().bindings) {
      Type& type = picks.emplace_back(PickOf(binding.column, binding.cell)).column.type;
      if (binding.is_map) type = Type::Map(type, type);
    }
    if (survey_) AddFound(picks);
    return picks;
  }

  // A column goes by its qualifier, unless that is empty or another has the same.
  void AddFound(std::vector<Pick>& picks) const {
    std::map<std::string, int> uses = {{"", 1}};
    for (const Pick& pick : picks) ++uses[ToLower(pick.column.name)];
    const size_t first = picks.size();
    for (const auto& [cell, traits] : survey_->cells()) {
      const bool is_key = traits.repeats_key && QualifierOf(cell) == KeyName() && !spec_.full_names;
      if (is_key || std::ranges::count(layout().bindings, cell, &Binding::cell) > 0) continue;
      ++uses[ToLower(QualifierOf(cell))];
      picks.push_back(PickOf(cell, cell, traits.is_text));
    }
    for (Pick& pick : picks | std::views::drop(first)) {
      std::string& name = pick.column.name;
      if (spec_.full_names) continue;
      if (uses[ToLower(QualifierOf(name))] == 1) name = QualifierOf(pick.cell);
      if (!IsUtf8(name)) name = fmt::format("{:?}", name);
    }
  }

  Result<std::vector<Pick>> Choose(std::vector<Pick> all) const {
    if (all.empty())
      return Error("the HBase table {} has no cells to tell its columns by", scan_.table);
    if (spec_.columns.empty()) return all;
    Schema schema;
    for (const Pick& pick : all) schema.push_back(pick.column);
    std::vector<Pick> chosen;
    for (const std::string& name : spec_.columns) {
      const size_t by_cell = std::ranges::find(all, name, &Pick::cell) - all.begin();
      const size_t index = FindColumn(schema, name).value_or(by_cell);
      if (index == all.size()) {
        return Error("the HBase table {} has no column {}; it has {}", scan_.table, Shown(name),
                     fmt::join(schema | std::views::transform(&Column::name), ", "));
      }
      chosen.push_back(all[index]);
    }
    return chosen;
  }

  Address address_;
  ScanSpec spec_;
  std::filesystem::path scratch_;
  Rules rules_;
  Scan scan_;
  std::vector<KeyRange> regions_;
  std::optional<Survey> survey_;
  std::vector<Pick> picks_;
};

}  // namespace

std::unique_ptr<Source> MakeSource(Address address, ScanSpec spec, std::filesystem::path scratch,
                                   Rules rules) {
  return std::make_unique<ScanningSource>(std::move(address), std::move(spec), std::move(scratch),
                                          std::move(rules));
}

}  // namespace ladle::hbase
