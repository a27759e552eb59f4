import os


def test_version_names_the_program(ladle):
    assert "Ladle 0.3.0" in ladle("version").stdout


def test_a_closed_standard_error_fails_nothing(ladle):
    statements = "create table t (a int); insert into t values (1); select * from t"
    process = ladle.start("hive", "-e", statements, preexec_fn=lambda: os.close(2))
    assert process.communicate()[0] == "1\n"
    assert process.returncode == 0


def test_rows_for_a_closed_standard_output_are_an_error(ladle):
    process = ladle.start("hive", "-e", "select 1", preexec_fn=lambda: os.close(1))
    assert "cannot write to standard output" in process.communicate()[1]
    assert process.returncode == 1
