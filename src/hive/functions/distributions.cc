// Percentiles, histograms and n-grams. DuckDB gathers each group's values, and a kernel sums them
// up.
#include <algorithm>
#include <cmath>
#include <map>

#include "hive/functions/java_random.h"
#include "hive/functions/signature.h"
#include "values/numbers.h"

namespace ladle::hive {
namespace {

using Text = std::string_view;

Type Double() { return Type::Of(Kind::kDouble); }

// Puts the list of a group's values in the place of the first argument. The others are constants.
Status Gather(Call& call) {
  for (size_t i = 1; i < call.size(); ++i) {
    if (!call[i].is_constant)
      return Error("argument {} of {} must be a constant", i + 1, call.name);
  }
  call[0] = Aggregated(call, Type::List(call[0].type), "list", call[0]);
  return Status::OK();
}

Result<int64_t> ConstantCount(const Call& call, size_t index, int64_t least) {
  ARROW_RETURN_NOT_OK(call.RequireAtLeast(index, least));
  return *ParseInteger(*call.Constant(index));
}

// Those of a row's items that are not NULL. NaN has no place in an order, and is left out too.
template <typename T>
void ReadItems(const Input& list, size_t row, std::vector<T>& values) {
  values.clear();
  const auto items = list.Get<Items>(row);
  for (size_t item = items.first; item < items.end(); ++item) {
    if (list.child(0).IsNull(item) || std::isnan(list.child(0).Get<T>(item))) continue;
    values.push_back(list.child(0).Get<T>(item));
  }
}

// Between the two values nearest to that share of the way from the first to the last.
double ExactPercentile(std::vector<int64_t>& values, double share) {
  const double place = static_cast<double>(values.size() - 1) * share;
  const auto lower = values.begin() + static_cast<int64_t>(place);
  std::ranges::nth_element(values, lower);
  const auto low = static_cast<double>(*lower);
  if (place == std::floor(place)) return low;
  const auto high = static_cast<double>(*std::min_element(lower + 1, values.end()));
  return low == high ? low : (std::ceil(place) - place) * low + (place - std::floor(place)) * high;
}

// Hive's reading of a histogram, which here has a bin for every distinct value.
double BinnedPercentile(std::vector<double>& values, double share) {
  const auto count = static_cast<double>(values.size());
  auto rank = std::clamp<int64_t>(static_cast<int64_t>(share * count), 1, std::ssize(values));
  if (static_cast<double>(rank) / count < share) ++rank;
  std::ranges::nth_element(values, values.begin() + rank - 1);
  const double bin = values[rank - 1];
  double previous = -HUGE_VAL;
  double before = 0;
  double within = 0;
  for (const double value : values) {
    if (value < bin) previous = std::max(previous, value);
    before += value < bin ? 1 : 0;
    within += value == bin ? 1 : 0;
  }
  return before == 0 ? bin : previous + (share * count - before) * (bin - previous) / within;
}

template <typename T, double (*kPercentile)(std::vector<T>&, double)>
Result<Expression> Percentiles(Call& call) {
  if (call.size() > 2) ARROW_RETURN_NOT_OK(call.RequireAtLeast(2, 1));
  call.arguments.resize(2);
  const bool is_list = call[1].type.kind == Kind::kList;
  const Type type = is_list ? Type::List(Double()) : Double();
  ARROW_ASSIGN_OR_RAISE(call[1], call.functions.Cast(call[1], type));
  ARROW_RETURN_NOT_OK(Gather(call));
  const auto compute = [is_list, values = std::vector<T>(), shares = std::vector<double>()](
                           Inputs inputs, size_t row, Output& output) mutable -> Status {
    is_list ? ReadItems(inputs[1], row, shares) : shares.assign(1, inputs[1].Get<double>(row));
    for (const double share : shares) {
      if (!(share >= 0 && share <= 1))
        return Error("a percentile must be from 0 to 1, not {}", share);
    }
    ReadItems(inputs[0], row, values);
    if (values.empty()) {
      output.SetNull(row);
      return Status::OK();
    }
    size_t item = is_list ? output.SetItems(row, shares.size()).first : row;
    for (const double share : shares)
      (is_list ? output.child(0) : output).Set(item++, kPercentile(values, share));
    return Status::OK();
  };
  return call.Compute(type, EachRow(compute));
}

// Ben-Haim and Tom-Tov's: a new value is a bin, and then the two nearest bins become one.
class Histogram {
 public:
  explicit Histogram(size_t most_bins) : most_bins_(most_bins) {}

  Status operator()(Inputs inputs, size_t row, Output& output) {
    constexpr int64_t kHivesSeed = 31'183;
    JavaRandom random(kHivesSeed);
    ReadItems(inputs[0], row, values_);
    bins_.clear();
    for (const double value : values_) {
      const auto bin = std::ranges::lower_bound(bins_, value, {}, &Bin::middle);
      ++(bin != bins_.end() && bin->middle == value ? bin : bins_.insert(bin, {.middle = value}))
            ->count;
      if (bins_.size() > most_bins_) MergeNearest(random);
    }
    if (bins_.empty()) output.SetNull(row);
    size_t item = bins_.empty() ? 0 : output.SetItems(row, bins_.size()).first;
    for (const Bin& bin : bins_) {
      output.child(0).child(0).Set(item, bin.middle);
      output.child(0).child(1).Set(item++, bin.count);
    }
    return Status::OK();
  }

 private:
  struct Bin {
    double middle = 0;
    double count = 0;
  };

  void MergeNearest(JavaRandom& random) {
    const auto gap_after = [&](size_t i) { return bins_[i + 1].middle - bins_[i].middle; };
    size_t nearest = 0;
    int ties = 1;
    for (size_t i = 1; i + 1 < bins_.size(); ++i) {
      if (gap_after(i) < gap_after(nearest)) {
        nearest = i;
        ties = 1;
      } else if (gap_after(i) == gap_after(nearest) && random.NextDouble() <= 1.0 / ++ties) {
        nearest = i;
      }
    }
    const Bin a = bins_[nearest];
    const Bin b = bins_[nearest + 1];
    const double count = a.count + b.count;
    bins_[nearest] = {.middle = a.middle * (a.count / count) + b.middle / count * b.count,
                      .count = count};
    bins_.erase(bins_.begin() + static_cast<int64_t>(nearest) + 1);
  }

  size_t most_bins_;
  std::vector<double> values_;
  std::vector<Bin> bins_;
};

Result<Expression> HistogramNumeric(Call& call) {
  ARROW_ASSIGN_OR_RAISE(const int64_t bins, ConstantCount(call, 1, 2));
  ARROW_RETURN_NOT_OK(Gather(call));
  const Type bin = Type::Struct({{.name = "x", .type = Double()}, {.name = "y", .type = Double()}});
  return call.Compute(Type::List(bin), EachRow(Histogram(bins)), {.variant = fmt::to_string(bins)});
}

// Its arguments are the texts, the length or the context of an n-gram, and how many to give.
class NgramCounter {
 public:
  Status operator()(Inputs inputs, size_t row, Output& output) {
    counts_.clear();
    context_ = inputs[1].type().kind == Kind::kList ? &inputs[1] : nullptr;
    slots_ = context_ ? context_->Get<Items>(row) : Items{.count = inputs[1].Get<uint64_t>(row)};
    CountIn(inputs[0], row);
    std::vector<const Counts::value_type*> ranked;
    for (const auto& entry : counts_) ranked.push_back(&entry);
    std::ranges::stable_sort(ranked, std::greater(),
                             [](const auto* entry) { return entry->second; });
    ranked.resize(std::min(ranked.size(), inputs[2].Get<uint64_t>(row)));
    if (ranked.empty()) output.SetNull(row);
    size_t item = ranked.empty() ? 0 : output.SetItems(row, ranked.size()).first;
    for (const auto* entry : ranked) {
      Output& words = output.child(0).child(0);
      size_t next = words.SetItems(item, entry->first.size()).first;
      for (const Text word : entry->first) words.child(0).Set(next++, word);
      output.child(0).child(1).Set(item++, entry->second);
    }
    return Status::OK();
  }

 private:
  using Counts = std::map<std::vector<Text>, double>;

  void CountIn(const Input& list, size_t row) {
    if (list.IsNull(row)) return;
    const auto items = list.Get<Items>(row);
    const Input& child = list.child(0);
    for (size_t item = items.first; item < items.end(); ++item) {
      if (child.type().kind == Kind::kList) {
        CountIn(child, item);
      } else if (slots_.count <= items.end() - item && Matches(child, item)) {
        ++counts_[ngram_];
      }
    }
  }

  // Also fills `ngram_`, with the words that the context leaves open.
  bool Matches(const Input& words, size_t first) {
    ngram_.clear();
    for (size_t i = 0; i < slots_.count; ++i) {
      if (words.IsNull(first + i)) return false;
      const auto word = words.Get<Text>(first + i);
      if (context_ == nullptr || context_->child(0).IsNull(slots_.first + i)) {
        ngram_.push_back(word);
      } else if (context_->child(0).Get<Text>(slots_.first + i) != word) {
        return false;
      }
    }
    return !ngram_.empty();
  }

  const Input* context_ = nullptr;
  Items slots_;
  std::vector<Text> ngram_;
  Counts counts_;
};

Result<Expression> Ngrams(Call& call) {
  const auto holds_strings = [](const Type& type) {
    return type.kind == Kind::kList && type.children[0].type.kind == Kind::kString;
  };
  if (!holds_strings(call[0].type) && !holds_strings(call[0].type.children[0].type)) {
    return call.WrongType(0, "an array of strings, or of such arrays");
  }
  if (call.name != "ngrams" && !holds_strings(call[1].type))
    return call.WrongType(1, "an array of strings");
  for (size_t i = call.name == "ngrams" ? 1 : 2; i < call.size(); ++i) {
    ARROW_RETURN_NOT_OK(call.RequireAtLeast(i, 1));
  }
  call.arguments.resize(3);  // The counts are exact, whatever precision is asked for.
  ARROW_RETURN_NOT_OK(Gather(call));
  const Type entry = Type::Struct({{.name = "ngram", .type = Type::List(Type::Of(Kind::kString))},
                                   {.name = "estfrequency", .type = Double()}});
  return call.Compute(Type::List(entry), EachRow(NgramCounter()));
}

}  // namespace

Signatures DistributionSignatures() {
  using enum Takes;
  constexpr FunctionKind kAggregate = FunctionKind::kAggregate;
  return {
      {"percentile",
       {kBigint, kAny},
       Percentiles<int64_t, ExactPercentile>,
       "percentile(x, share)",
       "Of integers: the value at a share from 0 to 1 of the way through them, or an array for an "
       "array of shares",
       kAggregate},
      {"percentile_approx",
       {kDouble, kAny, Optional(kBigint)},
       Percentiles<double, BinnedPercentile>,
       "percentile_approx(x, share[, bins])",
       "The same of any numbers, as Hive reads it from a histogram. Ladle's has a bin for each "
       "distinct value, so it is closer where there are more of those than `bins`, 10,000 by "
       "default",
       kAggregate},
      {"histogram_numeric",
       {kDouble, kInt},
       HistogramNumeric,
       "histogram_numeric(x, bins)",
       "An array of uneven bins, each with its middle `x` and its count `y`. It depends on the "
       "order of the rows",
       kAggregate},
      {"ngrams",
       {kArray, kInt, kInt, Optional(kInt)},
       Ngrams,
       "ngrams(words, n, k[, precision])",
       "The `k` most frequent runs of `n` words, in arrays of words or of `sentences`. The counts "
       "are exact",
       kAggregate},
      {"context_ngrams",
       {kArray, kArray, kInt, Optional(kInt)},
       Ngrams,
       "context_ngrams(words, context, k[, precision])",
       "The `k` most frequent fillings of the NULLs in a context such as `array('i', 'like', "
       "NULL)`",
       kAggregate},
  };
}

}  // namespace ladle::hive
