// What the catalog knows, in the metastore's terms. Names are in lower case.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hive/syntax/statement.h"
#include "values/type.h"

namespace ladle::hive {

struct Database {
  std::string name;
  std::string location;
  std::string comment;
  std::string owner;
  Properties properties;
  bool owner_is_role = false;
};

// A permanent function.
struct StoredFunction {
  std::string database;
  std::string name;
  // It has one of these two. A macro is kept as the statement that created it.
  std::string class_name;
  std::string macro;
  std::vector<Resource> resources;
  std::string owner;
};

// Where the rows are, as a URL, and the Java classes by which Hive names their format.
struct Storage {
  std::string location;
  std::string serde;
  std::string input_format;
  std::string output_format;
  Properties serde_properties;
  Buckets buckets = {};

  bool operator==(const Storage& other) const = default;
};

struct Field {
  std::string name;
  Type type;
  std::string comment;
  // A metastore's words for a type that Ladle lacks. `type` is then of no use.
  std::string foreign_type = {};

  std::string TypeText() const { return foreign_type.empty() ? ToString(type) : foreign_type; }
  bool operator==(const Field& other) const = default;
};

struct View {
  std::string original;
  std::string expanded;  // With every name in full.
  bool is_materialized = false;

  bool operator==(const View& other) const = default;
};

struct Table {
  std::string database;
  std::string name;
  // Dropping an external table leaves its files.
  bool external = false;
  std::vector<Field> columns;
  std::vector<Field> partition_keys;
  Storage storage;
  Properties properties;  // The table's comment is the property "comment".
  std::string owner;
  int64_t created_seconds = 0;
  std::string avro_schema;  // Not stored; see avro_table.h.
  std::optional<View> view;
  Skew skew;
  bool has_skew_directories = false;    // Only in a metastore; see access.h.
  std::vector<Constraint> constraints;  // Complete only after Catalog::LoadConstraints().
  bool is_temporary = false;
  // Then Hive may be using it too, and a transactional one has Hive's own layout.
  bool is_in_metastore = false;

  std::string FullName() const { return database + "." + name; }
  bool operator==(const Table& other) const = default;
};

struct Partition {
  std::string name;  // See partition_name.h.
  Storage storage;
  // What its files are read as, where the table has been altered since. Otherwise empty.
  std::vector<Field> columns = {};
  Properties properties = {};
  int64_t created_seconds = 0;  // Only a metastore tells.
};

inline std::vector<std::string> NamesOf(const std::vector<Field>& fields) {
  std::vector<std::string> names;
  names.reserve(fields.size());
  for (const Field& field : fields) names.push_back(field.name);
  return names;
}

inline Schema SchemaOf(const std::vector<Field>& fields) {
  Schema schema;
  for (const Field& field : fields) schema.push_back({.name = field.name, .type = field.type});
  return schema;
}

}  // namespace ladle::hive
