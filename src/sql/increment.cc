#include "sql/increment.h"

#include <algorithm>
#include <array>
#include <thread>
#include <utility>

#include "base/strings.h"
#include "sql/key_ranges.h"
#include "sql/lookup.h"
#include "sql/moment.h"
#include "sql/user_sql.h"
#include "values/datetime.h"
#include "values/decimal.h"

namespace ladle {
namespace {

constexpr int64_t kRereadMicros = 3600 * kMicrosPerSecond;
constexpr int64_t kLongestLagMicros = kMicrosPerDay;
constexpr const char* kNoRows = "1 = 0";

// Sqoop takes a date with or without SQL's quotes.
std::string_view Unquoted(std::string_view typed) {
  typed = Trim(typed);
  const bool quoted = typed.size() >= 2 && typed.starts_with('\'') && typed.ends_with('\'');
  return quoted ? Trim(typed.substr(1, typed.size() - 2)) : typed;
}

// A value of the check column.
struct Bound {
  std::string sql;
  std::string text;  // As --last-value takes it.
  std::optional<Moment> moment;

  std::string Logged() const { return moment ? Enclosed(text, '\'') : text; }
};

class Planner {
 public:
  Planner(Connection& connection, const ReadSpec& spec, const Rules& rules)
      : connection_(connection),
        dialect_(connection.dialect()),
        spec_(spec),
        wanted_(*spec.incremental),
        counts_up_(wanted_.mode == IncrementalSpec::Mode::kAppend),
        rules_(rules) {}

  Result<NarrowedRead> Plan(const std::optional<Increment>& earlier) {
    ARROW_RETURN_NOT_OK(
        std::visit([this](const auto& input) { return Describe(input); }, spec_.input));
    ARROW_RETURN_NOT_OK(CheckType());
    if (earlier) {
      increment_ = *earlier;
    } else {
      ARROW_RETURN_NOT_OK(FindBounds());
    }
    const std::string& window = increment_.condition;
    NarrowedRead read = {spec_, increment_};
    if (auto* table = std::get_if<TableInput>(&read.spec.input)) {
      table->where = Filtered(window);
    } else {
      // Inside the query the column's name may be an alias, or belong to two tables.
      read.spec.input = QueryInput{fmt::format("SELECT * FROM {} WHERE {}",
                                               AsRelation(query_->Text("$CONDITIONS")), window)};
    }
    return read;
  }

 private:
  static std::string AsRelation(const std::string& query) { return "(" + query + ") ladle_query"; }

  Status FindBounds() {
    increment_.column = dialect_.Quote(column_.name);
    key_ = dialect_.InOrder(column_, increment_.column);
    ARROW_RETURN_NOT_OK(ReadLastValue());
    ARROW_ASSIGN_OR_RAISE(is_replica_, connection_.IsReplica());
    ARROW_ASSIGN_OR_RAISE(increment_.condition, counts_up_ ? UpToGreatest() : UpToNow());
    return increment_.condition == kNoRows ? Status::OK() : AwaitWriters(increment_.condition);
  }

  Status Describe(const TableInput& input) {
    if (!Trim(input.where).empty()) {
      ARROW_ASSIGN_OR_RAISE(const UserSql where,
                            At("--where", UserSql::Parse(input.where, dialect_.lexis())));
      filter_ = "(" + where.Text() + ")";
    }
    ARROW_ASSIGN_OR_RAISE(FoundTable found, FindTable(connection_, input.table));
    table_ = std::move(found.table);
    relation_ = table_->sql;
    owner_ = "table " + table_->name;
    return Choose(table_->columns);
  }

  Status Describe(const QueryInput& input) {
    ARROW_ASSIGN_OR_RAISE(query_, At("--query", UserSql::Parse(input.sql, dialect_.lexis())));
    relation_ = AsRelation(query_->Text());
    owner_ = "the query";
    ARROW_ASSIGN_OR_RAISE(const auto columns, connection_.DescribeQuery(query_->Text()));
    return Choose(columns);
  }

  Status Choose(std::span<const SqlColumn> columns) {
    ARROW_ASSIGN_OR_RAISE(const size_t index,
                          At("--check-column", ColumnIndex(columns, wanted_.column, owner_)));
    column_ = columns[index];
    return Status::OK();
  }

  Kind kind() const { return column_.type.kind; }
  bool has_dates() const { return IsTemporal(kind()) && kind() != Kind::kTime; }

  // Scripts may look for Sqoop's words.
  Status CheckType() const {
    if (has_dates() || (counts_up_ && IsNumber(kind()))) return Status::OK();
    if (!counts_up_) {
      return Error(
          "Column type is neither timestamp nor date! {} is {}; name the time of a row's last "
          "change with --check-column",
          column_.name, TypeName(column_));
    }
    return Error(
        "{} ({}) can not be used to determine which rows to incrementally import; name a number, "
        "a date or a timestamp with --check-column",
        kind() == Kind::kString ? "Character column" : "Column", column_.name);
  }

  Bound BoundAt(const Moment& moment) const {
    SqlColumn typed = column_;
    if (kind() == Kind::kDate && moment.has_time) typed.type = Type::Of(Kind::kTimestamp);
    // A saved job may next be run in another zone.
    return {dialect_.InOrder(column_, dialect_.Literal(typed, moment.Text())),
            (wanted_.is_saved ? moment : moment.Plain(rules_.zone)).SqoopText(), moment};
  }

  std::optional<Bound> Parse(std::string_view text) const {
    if (has_dates()) {
      const std::optional<Moment> moment = Moment::Parse(text);
      if (!moment || (moment->offset_micros && kind() != Kind::kInstant)) return std::nullopt;
      return BoundAt(*moment);
    }
    const std::optional<std::string> number = ToPlainNumber(text);
    if (!number) return std::nullopt;
    return Bound{.sql = dialect_.Literal(column_, *number), .text = *number};
  }

  Status ReadLastValue() {
    if (!wanted_.last_value) return Status::OK();
    const std::string_view typed = Unquoted(*wanted_.last_value);
    if (typed.empty()) return Error("--last-value is empty; is a variable of the script unset?");
    // What Sqoop prints after an empty table; and what people give MySQL for "since ever".
    const bool is_zero = typed.find_first_not_of("0-:. ") == std::string_view::npos;
    if (EqualsIgnoringCase(typed, "null") || (has_dates() && is_zero)) return Status::OK();
    last_ = Parse(typed);
    if (!last_) {
      return Error("--last-value {} is no value of column {}, which is {}; write it as {}",
                   Shown(typed), column_.name, TypeName(column_),
                   has_dates() ? "'2020-01-31 23:59:59'" : "a number");
    }
    increment_.lower = last_->Logged();
    return Status::OK();
  }

  std::string Filtered(const std::string& condition) const {
    return AllOf(std::array{condition, filter_});
  }

  std::string Compared(std::string_view sign, const Bound& bound) const {
    return fmt::format("{} {} {}", key_, sign, bound.sql);
  }

  // No bound covers a NULL, so it is taken wherever that cannot repeat a row.
  std::string OrNull(const std::string& window) const {
    if (!column_.nullable && table_) return window;
    if (last_ && !wanted_.merges) return window;
    return fmt::format("({} OR {} IS NULL)", window, increment_.column);
  }

  Result<Moment> Now() {
    ARROW_ASSIGN_OR_RAISE(const Rows rows, connection_.Query(dialect_.SelectNow()));
    const std::string text = rows.at(0).at(0).value_or("");
    std::optional<Moment> now = Moment::Parse(text);
    if (!now) return Error("the database gives the time as {}, which is no time", Shown(text));
    if (kind() != Kind::kInstant) now->offset_micros.reset();
    return *now;
  }

  // A row that is written now may get any stamp within the present tick.
  int64_t Tick() const {
    const int digits = std::min(column_.type.scale, dialect_.clock_digits());
    return static_cast<int64_t>(kPowersOfTen[kMaxFractionDigits - digits]);
  }

  // From one stamp to the next.
  int64_t Step() const { return kind() == Kind::kDate ? kMicrosPerDay : Tick(); }

  // Waits until no new row can get `stamp`, and gives that time. Nothing if it is not about now.
  std::optional<Moment> AwaitEndOfTick(const Moment& stamp, const Moment& now) const {
    const Moment end = stamp.Floor(Tick()).Plus(Tick());
    const int64_t micros = end.instant() - now.instant();
    // A stamp may have been rounded up.
    if (micros <= 0 || micros > 2 * Tick()) return std::nullopt;
    std::this_thread::sleep_for(std::chrono::microseconds(micros));
    return end;
  }

  struct Greatest {
    std::optional<Bound> value;
    // Against the last value, as the server compares them.
    bool is_above = false;
    bool is_level = false;
  };

  Result<Greatest> FindGreatest(const std::string& condition) {
    const std::string most = fmt::format("MAX({})", key_);
    const std::string order =
        last_
            ? fmt::format("CASE WHEN {0} > {1} THEN 1 WHEN {0} = {1} THEN 0 END", most, last_->sql)
            : "1";
    // MySQL prints a FLOAT with too few digits to find it again.
    ARROW_ASSIGN_OR_RAISE(const Rows rows, connection_.Query(fmt::format(
                                               "SELECT {}{}, {} FROM {}{}", most,
                                               kind() == Kind::kFloat ? " * 1e0" : "", order,
                                               relation_, Where(Filtered(condition)))));
    const Cell& text = rows.at(0).at(0);
    if (!text) return Greatest();
    std::optional<Bound> value = Parse(*text);
    if (!value) {
      return Error("column {} holds {}, which no later value can follow; leave it out with {}",
                   column_.name, Shown(*text), table_ ? "--where" : "the query");
    }
    if (kind() == Kind::kDate) value = BoundAt(value->moment->Date());
    return Greatest{std::move(value), rows[0][1] == "1", rows[0][1] == "0"};
  }

  void NoteGrowingDay() const {
    rules_.summary->Note(fmt::format(
        "Column {} has no time of day, so today's rows may still grow, and a run from this last "
        "value may miss those. A saved job waits for the day to end, and lastmodified with "
        "--merge-key reads the day again.",
        column_.name));
  }

  void NoteHeldDay() const {
    rules_.summary->Note(
        fmt::format("Rows whose {} is today or later wait until that day is over.", column_.name));
  }

  void NoteUnsettled(const Bound& stamp) const {
    rules_.summary->Note(fmt::format(
        "This server is a replica. If it is behind, more rows whose {} is {} may come, which a run "
        "from this last value would miss. A merge reads them again.",
        column_.name, stamp.Logged()));
  }

  Result<std::string> UpToGreatest() {
    std::optional<Moment> today;
    std::string past;
    if (kind() == Kind::kDate) {
      ARROW_ASSIGN_OR_RAISE(const Moment now, Now());
      today = now.Date();
      if (wanted_.is_saved) {
        past = Compared("<", BoundAt(*today));
        NoteHeldDay();
      }
    }
    ARROW_ASSIGN_OR_RAISE(const Greatest greatest, FindGreatest(past));
    if (greatest.value) increment_.upper = greatest.value->Logged();
    if (!greatest.is_above) {
      // A first run makes its target even with no rows.
      increment_.has_news = !last_;
      if (last_ && !greatest.is_level) KeepLastValue(greatest.value && past.empty());
      return kNoRows;
    }

    const Bound& upper = *greatest.value;
    if (today) {
      if (upper.moment->micros >= today->micros) NoteGrowingDay();
    } else if (has_dates() && Tick() > 1) {
      ARROW_ASSIGN_OR_RAISE(const Moment now, Now());
      AwaitEndOfTick(*upper.moment, now);
    }
    if (is_replica_ && has_dates() && Step() > 1) NoteUnsettled(upper);
    increment_.watermark = upper.text;
    return OrNull(AllOf(std::array{last_ ? Compared(">", *last_) : "", Compared("<=", upper)}));
  }

  void KeepLastValue(bool has_lower_rows) {
    increment_.watermark = last_->text;
    if (!has_lower_rows) return;
    rules_.summary->Note(fmt::format(
        "Every {} is below the last value, which stays {}. If they have started over, give a lower "
        "--last-value.",
        column_.name, last_->text));
  }

  // The start of the present tick; or its end, if rows have that stamp already.
  Result<Moment> SettledNow() {
    ARROW_ASSIGN_OR_RAISE(const Moment now, Now());
    const Moment start = now.Floor(Tick());
    if (Tick() == 1 || kind() == Kind::kDate) return start;
    ARROW_ASSIGN_OR_RAISE(
        const Greatest latest,
        FindGreatest(AllOf(std::array{Compared(">=", BoundAt(start)),
                                      Compared("<=", BoundAt(start.Plus(Tick())))})));
    return latest.value ? AwaitEndOfTick(*latest.value->moment, now).value_or(start) : start;
  }

  // A replica's clock is ahead of its rows by as much as it lags, so only its latest stamp tells
  // how far it has come. Nothing if it has no stamp from the last value on.
  Result<std::optional<Moment>> ReachedByReplica(const Moment& now) {
    ARROW_ASSIGN_OR_RAISE(const Greatest latest,
                          FindGreatest(AllOf(std::array{last_ ? Compared(">=", *last_) : "",
                                                        Compared("<=", BoundAt(now))})));
    if (!latest.value) return std::nullopt;
    const Moment stamp = *latest.value->moment;
    if (wanted_.will_merge) return stamp;
    // More rows with that stamp may be on their way, unless it has been the latest for long.
    const bool is_settled = Step() == 1 || latest.is_level ||
                            now.instant() - stamp.instant() > kLongestLagMicros + Step();
    if (is_settled) return stamp.Plus(Step());
    if (!wanted_.is_saved) {
      NoteUnsettled(*latest.value);
      return stamp.Plus(Step());
    }
    rules_.summary->Note(fmt::format(
        "Rows whose {} is {} wait for the next run, as this replica may not have them all yet.",
        column_.name, latest.value->Logged()));
    return stamp;
  }

  Result<std::string> UpToNow() {
    ARROW_ASSIGN_OR_RAISE(Moment next, SettledNow());
    Moment upper = next;
    if (kind() == Kind::kDate) {
      if (wanted_.will_merge) {
        upper = next.Plus(kMicrosPerDay).Date();
      } else if (wanted_.is_saved) {
        upper = next = next.Floor(kMicrosPerDay);
        NoteHeldDay();
      } else {
        NoteGrowingDay();
      }
    }
    std::optional<Moment> reached = next;
    if (is_replica_) {
      ARROW_ASSIGN_OR_RAISE(reached, ReachedByReplica(next));
      if (reached && reached->instant() < next.instant()) next = *reached;
      if (!wanted_.will_merge) upper = next;
    }
    increment_.upper = BoundAt(upper).Logged();
    if (reached) increment_.watermark = BoundAt(next).text;
    if (!reached && last_) increment_.watermark = last_->text;
    // Rows that come meanwhile would be taken now, and again by the next run.
    if (!reached && !wanted_.will_merge) {
      increment_.has_news = !last_;
      return kNoRows;
    }
    if (!last_) return OrNull(Compared("<", BoundAt(upper)));

    Moment lower = next.offset_micros ? last_->moment->In(rules_.zone) : *last_->moment;
    if (lower.instant() > next.instant()) KeepLastValue(/*has_lower_rows=*/false);
    if (wanted_.merges) {
      lower = lower.Plus(-kRereadMicros);
      if (kind() == Kind::kDate) lower = lower.Date();
      rules_.summary->Note(fmt::format(
          "Rows were read from {} on, so that late ones are merged too.", BoundAt(lower).Logged()));
    }
    increment_.has_news = lower.instant() < upper.instant();
    if (!increment_.has_news) return kNoRows;
    return OrNull(AllOf(std::array{Compared(">=", BoundAt(lower)), Compared("<", BoundAt(upper))}));
  }

  Status AwaitWriters(const std::string& window) {
    const OpenRows rows = {.table = table_ ? &*table_ : nullptr,
                           .relation = relation_,
                           .column = column_,
                           .condition = Filtered(window),
                           .counts_up = counts_up_,
                           .patience = wanted_.patience};
    ARROW_ASSIGN_OR_RAISE(const auto why, connection_.AwaitWriters(rows, *rules_.summary));
    if (!why) return Status::OK();
    const std::string danger = fmt::format("{} may yet get rows whose {} is below {}", owner_,
                                           column_.name, increment_.upper);
    if (!rules_.allowed.Has(Loss::kLateRows)) {
      return Error("{}, which the next run would miss: {}, or accept the loss with --allow {}",
                   danger, *why, NameOf(Loss::kLateRows));
    }
    rules_.summary->Note(
        fmt::format("As --allow {} accepts, {}.", NameOf(Loss::kLateRows), danger));
    return Status::OK();
  }

  Connection& connection_;
  const Dialect& dialect_;
  const ReadSpec& spec_;
  const IncrementalSpec& wanted_;
  bool counts_up_;
  const Rules& rules_;

  // One of these two is set.
  std::optional<Table> table_;
  std::optional<UserSql> query_;
  std::string owner_;
  std::string relation_;
  std::string filter_;
  SqlColumn column_;
  std::string key_;  // The column, as SQL that can be compared.
  std::optional<Bound> last_;
  bool is_replica_ = false;
  Increment increment_;
};

}  // namespace

Result<NarrowedRead> NarrowToIncrement(Connection& connection, const ReadSpec& spec,
                                       const Rules& rules,
                                       const std::optional<Increment>& earlier) {
  if (!spec.incremental) return NarrowedRead{.spec = spec};
  return Planner(connection, spec, rules).Plan(earlier);
}

}  // namespace ladle
