#include "hive/embedded/delegate.h"

#include <utility>

#include "hive/embedded/catalog_choice.h"
#include "hive/embedded/warehouse.h"
#include "hive/syntax/error.h"

namespace ladle::hive::embedded {

bool ConcernsOnlyClient(std::string_view name) {
  return name.starts_with("hive.cli.") || name.starts_with("ladle.") ||
         name.starts_with("javax.") || name.starts_with("fs.") || IsOfMetastore(name) ||
         name == "hive.session.silent" || name == "hive.root.logger";
}

bool HasDelegate(const Settings& settings, const Configuration& configuration) {
  return NamesMetastore(configuration) &&
         DefaultServerUrl(settings).value_or("").starts_with(kServerScheme);
}

bool HasDelegate(const CatalogContext& context) {
  if (context.server == nullptr) return HasDelegate(context.settings, context.configuration);
  return NamesMetastore(context.configuration) && !context.server->hosts.empty();
}

void CopyTexts(const TextColumn& texts, ColumnBuilder& builder) {
  for (size_t row = 0; row < texts.size(); ++row) {
    const auto at = static_cast<int64_t>(row);
    texts.IsNull(row) ? builder.SetNull(at) : builder.SetBytes(at, texts.texts[row]);
  }
}

Status PassOn(ServerResult& result, Results& results) {
  if (result.columns().empty()) return Status::OK();
  // The server has printed the values already.
  Schema texts = result.columns();
  for (Column& column : texts) column.type = Type::Of(Kind::kString);
  ARROW_RETURN_NOT_OK(results.Start(texts, {}));
  for (BatchBuilder builder(texts);;) {
    ARROW_ASSIGN_OR_RAISE(const TextRows rows, result.Next());
    const auto count = static_cast<int64_t>(CountRows(rows));
    if (count == 0) return Status::OK();
    builder.Start(count);
    for (size_t i = 0; i < texts.size(); ++i) CopyTexts(rows[i], builder[i]);
    ARROW_RETURN_NOT_OK(results.Write(*builder.Finish(count)));
  }
}

Result<std::unique_ptr<ServerResult>> Delegate::Run(std::string_view statement,
                                                    const std::stop_token& stop) {
  Configuration::Values changed = configuration_.Overrides();
  std::erase_if(changed, [](const auto& entry) { return ConcernsOnlyClient(entry.first); });
  if (session_ == nullptr || !session_->usable() || changed != sent_) {
    ARROW_ASSIGN_OR_RAISE(
        ServerUrl url, url_ != nullptr
                           ? *url_
                           : ServerUrl::Parse(DefaultServerUrl(settings_).value_or(""), settings_));
    url.Default("user", Secret(settings_.user));
    for (const auto& [name, value] : changed) url.settings[name] = value;
    ARROW_ASSIGN_OR_RAISE(session_, ServerSession::Open(url, stop));
    sent_ = std::move(changed);
  }
  auto result = session_->Run(statement, stop);
  // Hive does not always give this failure its number.
  if (result.status().message().find("non-ACID transaction manager") != std::string::npos) {
    for (const char* setting : {"hive.support.concurrency=true",
                                "hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DbTxnManager"})
      ARROW_RETURN_NOT_OK(session_->Run(fmt::format("SET {}", setting), stop));
    result = session_->Run(statement, stop);
  }
  if (!ErrorNumber(result.status())) return result;
  return At(session_->Describe(), result.status());
}

}  // namespace ladle::hive::embedded
