# The toolchain and libraries. `./dev` creates this environment outside the checkout.
channels:
  - conda-forge
dependencies:
  # One compiler builds, lints and sanitizes, so clang-tidy can reuse the precompiled headers.
  - clangxx=22.1
  - clang-tools=22.1
  - compiler-rt=22.1
  - lld=22.1
  - gcc_impl_linux-64=14.4
  - sysroot_linux-64=2.17
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - pkg-config=0.29
  # For crates/, and for `cargo info`, which fetches DuckDB's headers: libduckdb has none.
  - rust=1.96
  # For web/.
  - nodejs=24

  - libarrow=25.0
  - libparquet=25.0
  - orc=2.3
  - libduckdb=1.5.1
  - libpq=18.6
  - mariadb-connector-c=3.4.8
  - libsqlite=3.54
  - unixodbc=2.3
  - isa-l=2.32
  - libsodium=1.0
  - fmt=12.2
  - nlohmann_json=3.12
  - tomlplusplus=3.3
  - fast_float=8.1
  - simdutf=8.2
  - xxhash=0.8
  - libedit=3.1
  - pcre2=10.47
  - icu=78.3
  - openssl=3.6
  - pugixml=1.15
  - libcurl=8.23
  - libxml2-devel=2.15
  - cpp-httplib=0.43
  - simdjson=4.6
  - aws-sdk-cpp=1.11
  - krb5=1.22
  - libthrift=0.22
  # Thrift's headers include them.
  - libboost-headers=1.91

  - gtest=1.17
  - gmock=1.17
  - rapidcheck=2023.4.13
  - python=3.12
  - pytest=9.1
  - pytest-xdist=3.8
  - pyarrow-core=25.0
  - fastavro=1.12
  - psycopg=3.3
  - pymysql=1.2
  - cryptography=50
  - selenium=4
  - ruff=0.16
  - mypy=1.20
  - shellcheck=0.11
