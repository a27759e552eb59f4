#include <string>

#include <gmock/gmock.h>

#include "tests/hive/analysis/shop.h"

namespace ladle::hive {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::StartsWith;

struct Mistake {
  std::string query;
  std::string place;
  std::string advice;
};

TEST(HiveAdvice, GivesThePlaceAndTheNearestName) {
  Shop shop;
  for (const auto& [query, place, advice] : std::vector<Mistake>{
           {"select id form items", "1:16", R"(did you mean FROM for "form"?)"},
           {"select id from items wher id = 1", "1:27", R"(did you mean WHERE for "wher"?)"},
           {"select id from items i wehre id = 1", "1:24", "did you mean WHERE?"},
           {"select id from items gruop by id", "1:28", R"(did you mean GROUP for "gruop"?)"},
           {"select id from items order bye id", "1:22", R"(did you mean BY for "bye"?)"},
           {"select 1 from items left jion sales", "1:21", R"(did you mean JOIN for "jion"?)"},
           {"select case when true thn 1 end", "1:23", "did you mean THEN?"},
           {"select 1 union all slect 2", "1:20", "did you mean SELECT?"},
           {"select 1 from items where id betwen 1 and 2", "1:30", "did you mean BETWEEN?"},
           {"with totals as (select 1) select * from total", "1:41", R"(mean "totals"?)"},
           {"select rank() over win from items window wind as ()", "1:20", R"(mean "wind"?)"},
           {"select 1 from sales join visits using (days)", "1:40", R"(mean "day"?)"},
           {"select input_file_name from items", "1:8", R"(mean "input__file__name"?)"},
           {"select block__offset__inside__file from items", "1:8", "use row_number()"},
           {"select uper(name) from items", "1:8", R"(mean "upper"?)"},
           {"select zzzzzzzz(name) from items", "1:8", "[hive-functions] in settings.toml"},
           {"select ifnull(id, 0) from items", "1:8", "use nvl(x, y)"},
           {"select id + 1 ids from items where ids > 1", "1:36", "so repeat the expression"},
           {"select id + 1 ids from items group by ids", "1:39", "so repeat the expression"},
           {"select max(nmae) nmae from items", "1:12", R"(mean "name"?)"},
           {"select items.id from items i", "1:8", "FROM gives i"},
           {"select item.id from items", "1:8", R"(mean "items"?)"},
           {"select grouping__id from items group by id", "1:8", "cannot stand before them"},
       }) {
    EXPECT_THAT(shop.Analyse(query).status().message(),
                AllOf(StartsWith("line " + place + ": "), EndsWith(advice)));
  }
}

}  // namespace
}  // namespace ladle::hive
