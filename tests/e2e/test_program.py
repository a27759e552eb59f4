import os

import pytest


def test_version_names_the_program(ladle):
    assert "Ladle 0.4.0" in ladle("version").stdout


def test_a_closed_standard_error_fails_nothing(ladle):
    statements = "create table t (a int); insert into t values (1); select * from t"
    process = ladle.start("hive", "-e", statements, preexec_fn=lambda: os.close(2))
    assert process.communicate()[0] == "1\n"
    assert process.returncode == 0


def test_rows_for_a_closed_standard_output_are_an_error(ladle):
    process = ladle.start("hive", "-e", "select 1", preexec_fn=lambda: os.close(1))
    assert "cannot write to standard output" in process.communicate()[1]
    assert process.returncode == 1


@pytest.mark.parametrize("variable", ["HADOOP_CONF_DIR", "HIVE_CONF_DIR", "SQOOP_CONF_DIR"])
def test_a_mistyped_folder_of_settings_is_refused_and_an_empty_one_is_not(ladle, sqlite, variable):
    sqlite.execute("CREATE TABLE t (id INTEGER)")
    command = ["import", *sqlite.flags(), "--table", "t", "--hive-import"]
    folder = ladle.folder / "conf"
    assert f"{variable} is {folder}" in ladle.fails(*command, env={variable: str(folder)})
    assert not ladle.path("/user/hive/warehouse/t").exists()
    folder.mkdir()
    ladle(*command, env={variable: str(folder)})


def test_a_folder_of_settings_that_only_a_cluster_has_is_no_slip(ladle):
    ladle("fs", "-ls", env={"HADOOP_CONF_DIR": "etc/hadoop/conf/"})
    (ladle.folder / "etc/hadoop/conf").mkdir(parents=True)
    assert "no folder" in ladle.fails("fs", "-ls", env={"HADOOP_CONF_DIR": "etc/hadop/conf/"})


def test_the_folder_above_hadoops_settings_is_refused(ladle):
    (ladle.folder / "hadoop/conf").mkdir(parents=True)
    assert "no core-site.xml" in ladle.fails("fs", "-ls", env={"HADOOP_CONF_DIR": "hadoop"})
