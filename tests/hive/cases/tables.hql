create table ints (y tinyint, h smallint, i int, b bigint);
insert into ints values
  (0, 0, 0, 0), (1, 2, 3, 4), (-7, -15, -25, -35), (11, 150, 12345, 1600000000),
  (null, null, null, null);

create table limits (y tinyint, h smallint, i int, b bigint);
insert into limits values
  ('127', '32767', '2147483647', '9223372036854775807'),
  ('-128', '-32768', '-2147483648', '-9223372036854775808'),
  ('100', '300', '70000', '9007199254740993');

create table reals (f float, d double);
insert into reals values
  ('0', '0'), ('0.1', '0.1'), ('2.5', '2.5'), ('-3.5', '-3.5'), ('1.115', '1.115'),
  ('-0.4', '-0.4'), ('0.00025', '0.00025'), ('31234567', '31234567.25'), (null, null);

create table odd_reals (f float, d double);
insert into odd_reals values
  ('NaN', 'NaN'), ('Infinity', 'Infinity'), ('-Infinity', '-Infinity'), ('-0.0', '-0.0'),
  ('3e38', '1.5e308'), ('1e-30', '1e-30'), ('-3e9', '-3e9');

create table decimals (m decimal(10,2), n decimal(5,3), w decimal(38,18), z decimal(38,0), i int, b bigint);
insert into decimals values
  ('0', '0', '0', '0', 0, 0),
  ('2.50', '0.125', '1.000000000000000001', '7', 3, 6),
  ('-12.35', '-4.5', '-0.333333333333333333', '-20', -7, 9),
  ('99999999.99', '99.999', '98765432109876543210.123456789012345678',
   '87654321098765432109876543210987654321', 2147483647, 9223372036854775807),
  (null, null, null, null, null, null);

create table numerals (s string);
insert into numerals values
  ('12'), ('-8'), ('+3'), ('007'), (' 42 '), ('2.7'), ('-2.7'), ('.5'), ('6.'), ('.'), ('-'), (''),
  ('2e2'), ('1E-2'), ('0x2A'), ('2_0'), ('1,000'), ('4.5d'), ('4.5f'), ('5L'), ('200'), ('40000'),
  ('5000000000'), ('9223372036854775808'), ('Infinity'), ('-Infinity'), ('inf'), ('NaN'), ('nan'),
  ('pear'), ('3 pears'), (null);

create table texts (s string);
insert into texts values
  ('banana'), (''), ('  Two words '), ('Straße'), ('数据仓库'), ('a,b,,c,'), ('x.y|z'),
  ('one\ntwo'), ('50%_off'), (null);

create table chars (c char(5), v varchar(5), s string, x binary, t boolean);
insert into chars values
  ('ab', 'ab', 'ab', 'ab', true), ('ab ', 'ab ', 'ab ', 'ab ', false), ('', '', '', 'é', true),
  ('12', '12', '12', '12', false), (null, null, null, null, null);

create table times (dt date, ts timestamp);
insert into times values
  ('2024-02-29', '2024-02-29 13:05:09.25'), ('1970-01-01', '1970-01-01 00:00:00'),
  ('1969-12-31', '1969-12-31 23:59:58.5'), ('2021-01-03', '2021-01-03 00:30:00'),
  ('2018-12-31', '2018-12-31 12:00:00.000123'), ('9999-12-31', '9999-12-31 23:59:59'),
  (null, null);

create table time_texts (s string);
insert into time_texts values
  ('2023-04-30'), ('2023-04-30 18:07:45'), ('2023-04-30 18:07:45.678'), ('2023-4-5'),
  ('2023-4-5 6:7:8'), (' 2023-04-30 '), ('2023-02-31'), ('2023-13-01'), ('2023-04-30 24:00:01'),
  ('2023-04-30T18:07:45'), ('2023-04-30T18:07:45Z'), ('2023-04-30 18:07:45+02:00'), ('20230430'),
  ('2023/04/30'), ('2023-04'), ('18:07:45'), ('2023-04-30x'), (''), ('soon'), (null);

create table documents (j string);
insert into documents values
  ('{"a":1,"b":{"c":"x","d":[1,2]},"e":null}'), ('{"a":"é\\n\\u4e2d\\"","b":[{"c":1},{"c":2},{"d":3}]}'),
  (' { "a" : [ 1.50 , true , "s" ] , "b" : { } } '), ('[{"a":1},{"a":[2,3]}]'),
  ('{"a":25000000.5,"b":12345678901234567890}'), ('{"a":1,"a":2} tail'), ('{"a":1'), ('{a:1}'),
  ('7'), (''), (null);

create table nests (id int, a array<int>, t array<string>, m map<string,int>, r struct<x:int,y:string>);
insert into nests
  select 1 id, array(3, 1, 2), split('b,a,b', ','), map('k', 1, 'l', 2), named_struct('x', 1, 'y', 'p')
  union all
  select 2 id, array(5, null), array('', null), map('k', int(null)), named_struct('x', int(null), 'y', 'q"')
  union all
  select 3 id, if(false, array(1), null), if(false, array(''), null), if(false, map('', 1), null),
         if(false, named_struct('x', 1, 'y', ''), null)
  order by id;

create table staff (id int, name string, team int, pay decimal(7,2), score double, hired date);
insert into staff values
  (1, 'ann', 10, 100.5, 1.5, '2020-01-01'), (2, 'Bob', 10, 200, 2.5, '2020-01-03'),
  (3, 'cy', 20, 200, null, '2021-06-01'), (4, 'éva', 20, null, 4, null),
  (5, null, null, 50.25, 4, '2020-01-01'), (6, 'ann', 40, 75, -1, '2022-12-31');

create table teams (team int, title string, code string);
insert into teams values
  (10, 'red', '10'), (20, 'blue', '020'), (20, 'navy', '20.0'), (30, 'grey', 'x'), (null, 'none', null);

create table kinds (t boolean, y tinyint, i int, b bigint, f float, d double, m decimal(6,2), s string,
                    v varchar(12), c char(4), dt date, ts timestamp);
insert into kinds values
  (true, 2, 2, 2, 2, 2, 2, '2', '2', '2', '2023-04-05', '2023-04-05 00:00:00'),
  (false, 10, -9, 11, 0.25, 9.5, 10.5, '9', '2023-04-06', 'x', '2023-04-06', '2023-04-05 06:07:08');

create table urls (u string);
insert into urls values
  ('http://me:pw@localhost:8080/a/b.php?j=1&k=x%20y&k=2#top'), ('HTTPS://LocalHost'), (' ftp://localhost?k= '),
  ('http://localhost/a/../b/./c?kk=1#f?k=2'), ('http://[::1]:80/?'), ('file:/a/b'), ('http:a/b?k'), ('http:///x'),
  ('http://localhost:x/'), ('http://a@b@localhost/'), ('http://localhost:/#'), ('app://localhost/'), ('localhost/a'),
  ('mailto:me@localhost'), (''), (null);

create table mixed (t boolean, y tinyint, h smallint, i int, b bigint, f float, d double, m decimal(10,2), w decimal(38,18),
                    s string, n string, g string, v varchar(8), dt date, ts timestamp);
insert into mixed values
  (true, '3', '12', '7', '1600000000', '1.5', '2.675', '12.35', '0.333333333333333333',
   'Hello, World', '42', '2023-04-30 18:07:45', 'a_b', '2024-02-29', '2024-02-29 13:05:09.25'),
  (false, '0', '0', '0', '0', '0', '0', '0', '0', '', '', '', '', '1970-01-01', '1970-01-01 00:00:00'),
  (true, '-2', '-150', '-45', '-35', '-0.25', '-0.00125', '-0.05', '-1234.5',
   ' é数据,b:c ', '-7.50', '2021-1-3', '12 ', '1969-12-31', '1969-12-31 23:59:58.5'),
  (false, '127', '32767', '2147483647', '9223372036854775807', '3e38', '1.5e300', '99999999.99',
   '98765432109876543210.123456789012345678', 'aaa,bb,,a', '1e3', '2020-02-31', 'ABCDEFGH', '2099-12-31', '2099-12-31 23:59:59'),
  (true, '-128', '-32768', '-2147483648', '-9007199254740993', 'NaN', '-Infinity', '-99999999.99',
   '-0.000000000000000001', '50%', 'x', 'soon', '2020-1-1', '1900-03-01', '1900-03-01 12:00:00'),
  (null, null, null, null, null, null, null, null, null, null, null, null, null, null, null);
