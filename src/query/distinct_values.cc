#include "query/distinct_values.h"

#include <cstring>
#include <memory>

#include "query/handles.h"
#include "query/ordered_set.h"
#include "query/vectors.h"

namespace ladle::query {
namespace {

// DuckDB may move a state's bytes, so the set itself lies elsewhere.
using State = std::unique_ptr<OrderedSet>;

State& StateOf(duckdb_aggregate_state state) { return *reinterpret_cast<State*>(state); }

OrderedSet& SetOf(duckdb_aggregate_state state) {
  State& set = StateOf(state);
  if (set == nullptr) set = std::make_unique<OrderedSet>();
  return *set;
}

template <Kind kKind>
void Update(duckdb_function_info /*info*/, duckdb_data_chunk chunk,
            duckdb_aggregate_state* states) {
  const Type type = Type::Of(kKind);
  const Input input(duckdb_data_chunk_get_vector(chunk, 0), type);
  const size_t rows = duckdb_data_chunk_get_size(chunk);
  for (size_t row = 0; row < rows; ++row) {
    if (input.IsNull(row)) continue;
    if constexpr (kKind == Kind::kString) {
      SetOf(states[row]).Insert(input.Get<std::string_view>(row));
    } else {
      const auto value = input.Get<int64_t>(row);
      SetOf(states[row]).Insert({reinterpret_cast<const char*>(&value), sizeof(value)});
    }
  }
}

void Combine(duckdb_function_info /*info*/, duckdb_aggregate_state* sources,
             duckdb_aggregate_state* targets, idx_t count) {
  for (idx_t i = 0; i < count; ++i) {
    const State& source = StateOf(sources[i]);
    if (source == nullptr) continue;
    OrderedSet& target = SetOf(targets[i]);
    if (target.size() == 0) {
      target = *source;
    } else {
      for (size_t value = 0; value < source->size(); ++value) target.Insert((*source)[value]);
    }
  }
}

template <Kind kKind>
void Finalize(duckdb_function_info /*info*/, duckdb_aggregate_state* states, duckdb_vector result,
              idx_t count, idx_t offset) {
  const Type type = Type::List(Type::Of(kKind));
  Output output(result, type);
  for (idx_t i = 0; i < count; ++i) {
    const OrderedSet& set = SetOf(states[i]);
    const Items items = output.SetItems(offset + i, set.size());
    for (size_t item = 0; item < items.count; ++item) {
      if constexpr (kKind == Kind::kString) {
        output.child(0).Set(items.first + item, set[item]);
      } else {
        int64_t value = 0;
        std::memcpy(&value, set[item].data(), sizeof(value));
        output.child(0).Set(items.first + item, value);
      }
    }
  }
}

template <Kind kKind>
bool AddOverload(duckdb_aggregate_function_set overloads) {
  const Owned<duckdb_aggregate_function, duckdb_destroy_aggregate_function> owned(
      duckdb_create_aggregate_function());
  duckdb_aggregate_function function = owned.get();
  duckdb_aggregate_function_set_name(function, std::string(kDistinctValues).c_str());
  duckdb_aggregate_function_add_parameter(function, ToDuckDb(Type::Of(kKind)).get());
  duckdb_aggregate_function_set_return_type(function, ToDuckDb(Type::List(Type::Of(kKind))).get());
  duckdb_aggregate_function_set_special_handling(
      function);  // Of a NULL constant too, it is a list.
  duckdb_aggregate_function_set_functions(
      function, [](duckdb_function_info) -> idx_t { return sizeof(State); },
      [](duckdb_function_info, duckdb_aggregate_state state) { new (state) State(); },
      Update<kKind>, Combine, Finalize<kKind>);
  duckdb_aggregate_function_set_destructor(function,
                                           [](duckdb_aggregate_state* states, idx_t count) {
                                             for (idx_t i = 0; i < count; ++i)
                                               StateOf(states[i]).reset();
                                           });
  return duckdb_add_aggregate_function_to_set(overloads, function) == DuckDBSuccess;
}

}  // namespace

Status RegisterDistinctValues(duckdb_connection connection) {
  const Owned<duckdb_aggregate_function_set, duckdb_destroy_aggregate_function_set> overloads(
      duckdb_create_aggregate_function_set(std::string(kDistinctValues).c_str()));
  if (AddOverload<Kind::kString>(overloads.get()) && AddOverload<Kind::kInt64>(overloads.get()) &&
      duckdb_register_aggregate_function_set(connection, overloads.get()) == DuckDBSuccess) {
    return Status::OK();
  }
  return Error("cannot register the function {}", kDistinctValues);
}

}  // namespace ladle::query
