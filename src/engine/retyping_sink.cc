#include "engine/retyping_sink.h"

#include "engine/parcel.h"
#include "values/conversion.h"

namespace ladle {
namespace {

class ForwardingSink : public Sink {
 public:
  ForwardingSink(std::unique_ptr<Sink> inner, Retype retype)
      : inner_(std::move(inner)), retype_(std::move(retype)) {}

  Result<Stage> Prepare(const Schema& schema, Run& run, std::stop_token stop) override {
    return inner_->Prepare(schema, run, stop);
  }
  Result<std::unique_ptr<Writer>> Open(const Stage& stage, int split, int attempt,
                                       std::stop_token stop) override {
    return inner_->Open(stage, split, attempt, stop);
  }
  Result<Parcel> Share(const Stage& stage) override { return inner_->Share(stage); }
  std::vector<std::string> StagedFiles(const Receipt& receipt) const override {
    return inner_->StagedFiles(receipt);
  }
  Result<std::vector<Step>> Publish(const Stage& stage, std::span<const Receipt> receipts,
                                    std::stop_token stop) override {
    return inner_->Publish(stage, receipts, stop);
  }

 protected:
  std::unique_ptr<Sink> inner_;
  Retype retype_;
};

class DeclaringSink final : public ForwardingSink {
 public:
  using ForwardingSink::ForwardingSink;

  Result<std::optional<Schema>> DeclaredSchema(std::stop_token stop) override {
    ARROW_ASSIGN_OR_RAISE(std::optional<Schema> declared, inner_->DeclaredSchema(stop));
    if (declared) {
      ARROW_ASSIGN_OR_RAISE(declared, retype_(*declared));
    }
    return declared;
  }
};

class ConvertingWriter final : public Writer {
 public:
  ConvertingWriter(Conversion conversion, std::unique_ptr<Writer> inner)
      : conversion_(std::move(conversion)), inner_(std::move(inner)) {}

  Status Write(const arrow::RecordBatch& batch) override {
    ARROW_ASSIGN_OR_RAISE(const Batch converted, conversion_.Apply(batch));
    return inner_->Write(*converted);
  }
  Result<Receipt> Finish() override { return inner_->Finish(); }

 private:
  Conversion conversion_;
  std::unique_ptr<Writer> inner_;
};

struct ConvertingWriting {
  Schema from;
  Schema to;
  Rules rules;
  Parcel inner;

  Result<std::unique_ptr<Writer>> operator()(Site& site, const Stage& stage, int split, int attempt,
                                             const std::stop_token& stop) const {
    ARROW_ASSIGN_OR_RAISE(auto conversion,
                          Conversion::Make(from, to, rules, Conversion::kChangedColumns));
    ARROW_ASSIGN_OR_RAISE(auto writer, Unwrap<Writing>(inner, site, stage, split, attempt, stop));
    return std::make_unique<ConvertingWriter>(std::move(conversion), std::move(writer));
  }
};

class ConvertingSink final : public ForwardingSink {
 public:
  ConvertingSink(std::unique_ptr<Sink> inner, Retype retype, Rules rules)
      : ForwardingSink(std::move(inner), std::move(retype)), rules_(std::move(rules)) {}

  Result<Stage> Prepare(const Schema& schema, Run& run, std::stop_token stop) override {
    ARROW_ASSIGN_OR_RAISE(const Schema retyped, retype_(schema));
    from_ = schema;
    to_ = retyped;
    // Messages use the names that the user knows.
    for (size_t i = 0; i < to_.size(); ++i) {
      to_[i].name = from_[i].name;
      if (to_[i].type != from_[i].type) to_[i].declared.clear();
    }
    ARROW_RETURN_NOT_OK(Conversion::Make(from_, to_, rules_, Conversion::kChangedColumns));
    return inner_->Prepare(retyped, run, stop);
  }

  Result<std::unique_ptr<Writer>> Open(const Stage& stage, int split, int attempt,
                                       std::stop_token stop) override {
    ARROW_ASSIGN_OR_RAISE(auto conversion,
                          Conversion::Make(from_, to_, rules_, Conversion::kChangedColumns));
    ARROW_ASSIGN_OR_RAISE(auto writer, inner_->Open(stage, split, attempt, stop));
    return std::make_unique<ConvertingWriter>(std::move(conversion), std::move(writer));
  }

  Result<Parcel> Share(const Stage& stage) override {
    ARROW_ASSIGN_OR_RAISE(Parcel inner, inner_->Share(stage));
    return Wrap<Writing>(ConvertingWriting{from_, to_, rules_, std::move(inner)});
  }

 private:
  Rules rules_;
  Schema from_;
  Schema to_;
};

}  // namespace

std::unique_ptr<Sink> RetypeRows(std::unique_ptr<Sink> inner, Retype retype, Rules rules) {
  return std::make_unique<ConvertingSink>(std::move(inner), std::move(retype), std::move(rules));
}

std::unique_ptr<Sink> RetypeDeclaration(std::unique_ptr<Sink> inner, Retype retype) {
  return std::make_unique<DeclaringSink>(std::move(inner), std::move(retype));
}

}  // namespace ladle
