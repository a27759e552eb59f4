#include "engine/throttle.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/interrupt.h"
#include "base/strings.h"
#include "engine/parcel.h"
#include "values/numbers.h"
#include "values/spelling.h"

namespace ladle {
namespace {

constexpr double kMostIdleSeconds = 1;

constexpr auto kUnits = std::to_array<std::pair<std::string_view, Rate>>({
    {"", {1, Rate::Unit::kRows}},
    {"row", {1, Rate::Unit::kRows}},
    {"rows", {1, Rate::Unit::kRows}},
    {"b", {1, Rate::Unit::kBytes}},
    {"bytes", {1, Rate::Unit::kBytes}},
    {"kb", {1e3, Rate::Unit::kBytes}},
    {"mb", {1e6, Rate::Unit::kBytes}},
    {"gb", {1e9, Rate::Unit::kBytes}},
    {"kib", {0x1p10, Rate::Unit::kBytes}},
    {"mib", {0x1p20, Rate::Unit::kBytes}},
    {"gib", {0x1p30, Rate::Unit::kBytes}},
});

class ThrottledReader final : public Reader {
 public:
  // With no spellers it counts rows.
  ThrottledReader(std::unique_ptr<Reader> reader, Spellers spellers, const Pace& pace,
                  std::stop_token stop)
      : reader_(std::move(reader)),
        spellers_(std::move(spellers)),
        pace_(pace),
        stop_(std::move(stop)) {}

  Result<Batch> Next() override {
    ARROW_ASSIGN_OR_RAISE(Batch batch, reader_->Next());
    if (batch != nullptr)
      ARROW_RETURN_NOT_OK(pace_(spellers_.empty() ? batch->num_rows() : BytesOf(*batch), stop_));
    return batch;
  }

  std::string Locate(int64_t row) override { return reader_->Locate(row); }

 private:
  int64_t BytesOf(const arrow::RecordBatch& batch) {
    size_t bytes = 0;
    for (int i = 0; i < batch.num_columns(); ++i) {
      for (const std::string_view cell : spellers_[i]->Spell(*batch.column_data(i)))
        bytes += cell.size() + 1;
    }
    return static_cast<int64_t>(bytes);
  }

  std::unique_ptr<Reader> reader_;
  Spellers spellers_;
  const Pace& pace_;
  std::stop_token stop_;
};

struct ThrottledReading {
  Schema measured;
  Parcel inner;

  Result<std::unique_ptr<Reader>> operator()(Site& site, const std::stop_token& stop) const {
    ARROW_ASSIGN_OR_RAISE(Spellers spellers, MakeSpellers(measured));
    ARROW_RETURN_NOT_OK(site.pace(0, stop));
    ARROW_ASSIGN_OR_RAISE(auto reader, Unwrap<Reading>(inner, site, stop));
    return std::make_unique<ThrottledReader>(std::move(reader), std::move(spellers), site.pace,
                                             stop);
  }
};

class ThrottledSource final : public Source {
 public:
  ThrottledSource(std::unique_ptr<Source> source, Rate::Unit unit, Pace pace)
      : source_(std::move(source)), unit_(unit), pace_(std::move(pace)) {}

  Result<std::unique_ptr<Snapshot>> Pin(const PinRequest& request) override {
    ARROW_ASSIGN_OR_RAISE(auto snapshot, source_->Pin(request));
    if (unit_ == Rate::Unit::kBytes) measured_ = snapshot->schema();
    return snapshot;
  }

  Result<std::unique_ptr<Reader>> Read(const Split& split, std::stop_token stop) override {
    ARROW_ASSIGN_OR_RAISE(Spellers spellers, MakeSpellers(measured_));
    ARROW_RETURN_NOT_OK(pace_(0, stop));  // Starts the clock.
    ARROW_ASSIGN_OR_RAISE(auto reader, source_->Read(split, stop));
    return std::make_unique<ThrottledReader>(std::move(reader), std::move(spellers), pace_, stop);
  }

  Result<Parcel> Share(const Split& split) override {
    ARROW_ASSIGN_OR_RAISE(Parcel inner, source_->Share(split));
    return Wrap<Reading>(ThrottledReading{measured_, std::move(inner)});
  }

 private:
  std::unique_ptr<Source> source_;
  Rate::Unit unit_;
  Pace pace_;
  Schema measured_;
};

}  // namespace

Result<Rate> ParseRate(std::string_view text) {
  std::string lower = ToLower(Trim(text));
  if (lower.ends_with("/s")) lower.resize(lower.size() - 2);
  const size_t digits = std::min(lower.find_first_not_of("0123456789."), lower.size());
  const double number = ParseFloating<double>(lower.substr(0, digits)).value_or(0);
  for (const auto& [name, unit] : kUnits) {
    const double per_second = number * unit.per_second;
    if (Trim(std::string_view(lower).substr(digits)) == name && per_second >= 1 &&
        std::isfinite(per_second))
      return Rate{per_second, unit.unit};
  }
  return Error("{} is no rate; give at least 1 row a second, as in 5000, or bytes, as in 20MB",
               Shown(text));
}

std::chrono::duration<double> Throttle::Charge(int64_t amount, Clock::time_point now) {
  const std::scoped_lock lock(mutex_);
  if (!start_) start_ = now;
  const double elapsed = std::chrono::duration<double>(now - *start_).count();
  paid_until_seconds_ = std::max(paid_until_seconds_, elapsed - kMostIdleSeconds) +
                        static_cast<double>(amount) / per_second_;
  return std::chrono::duration<double>(std::max(paid_until_seconds_ - elapsed, 0.0));
}

Pace PaceOf(std::shared_ptr<Throttle> throttle) {
  return [throttle = std::move(throttle)](int64_t amount, const std::stop_token& stop) {
    return Pause(throttle->Charge(amount), stop);
  };
}

std::unique_ptr<Source> Throttled(std::unique_ptr<Source> source, Rate::Unit unit, Pace pace) {
  return std::make_unique<ThrottledSource>(std::move(source), unit, std::move(pace));
}

}  // namespace ladle
