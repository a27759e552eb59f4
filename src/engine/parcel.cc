#include "engine/parcel.h"

#include <mutex>

#include "values/datetime.h"

namespace ladle {
namespace {

// Any instant does: a zone whose name misleads has one offset all year.
constexpr int64_t kSomeInstant = 20'000 * kMicrosPerDay;

int64_t OffsetOf(TimeZone zone) { return zone.ToWallClock(kSomeInstant) - kSomeInstant; }

// With TZ=CST-8 the machine's zone has the name of another, or of none.
Result<TimeZone> ZoneLike(const std::string& name, int64_t offset) {
  static std::mutex mutex;
  static std::map<std::pair<std::string, int64_t>, Result<TimeZone>> known;
  const std::scoped_lock lock(mutex);
  const auto [entry, is_new] = known.try_emplace({name, offset});
  Result<TimeZone>& zone = entry->second;
  if (is_new) zone = TimeZone::Named(name);
  if (is_new && (!zone.ok() || OffsetOf(*zone) != offset)) {
    const int64_t minutes = std::abs(offset) / (60 * kMicrosPerSecond);
    zone = TimeZone::Named(
        fmt::format("GMT{}{:02}:{:02}", offset < 0 ? '-' : '+', minutes / 60, minutes % 60));
  }
  return zone;
}

class ReaderInTurn final : public Reader {
 public:
  ReaderInTurn(std::span<const Parcel> readings, Site& site, std::stop_token stop)
      : readings_(readings), site_(site), stop_(std::move(stop)) {}

  Result<Batch> Next() override {
    while (true) {
      if (current_) {
        ARROW_ASSIGN_OR_RAISE(Batch batch, current_->Next());
        if (batch != nullptr) return batch;
      }
      if (readings_.empty()) return nullptr;
      current_.reset();
      ARROW_ASSIGN_OR_RAISE(current_, Unwrap<Reading>(readings_.front(), site_, stop_));
      readings_ = readings_.subspan(1);
    }
  }

  std::string Locate(int64_t row) override { return current_->Locate(row); }

 private:
  std::span<const Parcel> readings_;
  Site& site_;
  std::stop_token stop_;
  std::unique_ptr<Reader> current_;
};

struct ReadingInTurn {
  std::vector<Parcel> readings;

  Result<std::unique_ptr<Reader>> operator()(Site& site, const std::stop_token& stop) const {
    return std::make_unique<ReaderInTurn>(readings, site, stop);
  }
};

class OneSplit final : public Snapshot {
 public:
  explicit OneSplit(const Schema& schema) : schema_(schema) {}

  const Schema& schema() const override { return schema_; }
  Result<std::vector<Split>> Divide(int /*wanted*/) override { return std::vector<Split>(1); }

 private:
  const Schema& schema_;
};

class ParcelSource final : public Source {
 public:
  ParcelSource(const Parcel& reading, const Schema& schema, Site& site)
      : reading_(reading), schema_(schema), site_(site) {}

  Result<std::unique_ptr<Snapshot>> Pin(const PinRequest& /*request*/) override {
    return std::make_unique<OneSplit>(schema_);
  }
  Result<std::unique_ptr<Reader>> Read(const Split& /*split*/, std::stop_token stop) override {
    return Unwrap<Reading>(reading_, site_, stop);
  }

 private:
  const Parcel& reading_;
  const Schema& schema_;
  Site& site_;
};

}  // namespace

void Carry(Archive& archive, TimeZone& zone) {
  std::string name = archive.is_unpacking() ? "" : zone.Name();
  int64_t offset = archive.is_unpacking() ? 0 : OffsetOf(zone);
  CarryAll(archive, name, offset);
  if (archive.is_unpacking()) archive.Fail(ZoneLike(name, offset).Value(&zone));
}

Result<Parcel> ShareInTurn(Source& source, std::span<const Split> splits) {
  if (splits.size() == 1) return source.Share(splits[0]);
  ReadingInTurn all;
  for (const Split& split : splits) {
    ARROW_ASSIGN_OR_RAISE(all.readings.emplace_back(), source.Share(split));
  }
  return Wrap<Reading>(all);
}

std::unique_ptr<Source> SourceOf(const Parcel& reading, const Schema& schema, Site& site) {
  return std::make_unique<ParcelSource>(reading, schema, site);
}

}  // namespace ladle
