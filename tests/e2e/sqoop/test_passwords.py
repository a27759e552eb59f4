"""Each way to give a password logs in, and none shows it."""

import termios
from pathlib import Path

import pytest
from terminal import Terminal

PASSWORD = "s3cret=pass word"
LOADER = "-Dorg.apache.sqoop.credentials.loader."
STORE = Path(__file__).parent.parent / "saved/recorded/passwords.jceks"
CLASSES = "org.apache.sqoop.util.password."


def ways(ladle, password):
    """Flags and environments that give the password."""
    ladle.write("bare", password)
    (ladle.folder / "edited").write_text(f"\ufeff{password}\r\n")
    (ladle.folder / "options").write_text(f"--password\n'{password}'\n")
    escaped = password.replace("=", "\\=").replace(" ", " \\\n    ")
    (ladle.folder / "parameters").write_text(f"# login\npassword = {escaped}\n")
    return [
        (["--password", password], {"LADLE_PASSWORD": "loses"}),
        (["--password", f'"{password}"'], {}),
        (["--password-file", "bare"], {}),
        (["--password-file", f"file:{ladle.folder}/edited"], {}),
        (["--options-file", "options"], {}),
        (["--connection-param-file", "parameters"], {}),
        ([], {"LADLE_PASSWORD": password}),
    ]


def test_the_right_password_logs_in_and_is_written_nowhere(ladle, login):
    for flags, env in ways(ladle, PASSWORD):
        command = ["import", *login, "--table", "pg_am", "--delete-target-dir", "--verbose"]
        result = ladle(*command, *flags, env=env)
        assert "s3cret" not in result.stdout + result.stderr
    files = [file for file in ladle.home.rglob("*") if file.is_file()]
    assert [file.name for file in files if b"s3cret" in file.read_bytes()] == ["bare"]


def test_a_wrong_password_is_not_shown(ladle, login):
    for flags, env in ways(ladle, "s3cret=but wrong"):
        message = ladle.fails("list-tables", *login, *flags, env=env)
        assert "password authentication failed" in message
        assert "s3cret" not in message


@pytest.mark.parametrize(
    "url",
    [
        "jdbc:postgres://127.0.0.1:{port}/db?password=s3cret",
        "jdbc:postgresql://127.0.0.1:{port}/db?user=nobody&password=s3cret",
        "jdbc:postgresql://127.0.0.1:{port}/db?user=nobody&pasword=s3cret",
        "jdbc:postgresql://127.0.0.1:{port}/db;user=nobody;password=s3cret",
        "jdbc:postgresql://nobody:s3cret@127.0.0.1:{port}/db",
        "jdbc:sqlite:none.db?password=s3cret",
    ],
)
def test_a_password_in_a_url_is_not_shown(ladle, postgres, url):
    assert "s3cret" not in ladle.fails("list-tables", "--connect", url.format(port=postgres.port))


def test_the_prompt_does_not_echo(ladle, login):
    terminal = Terminal(ladle, "list-tables", *login, "-P", "--password", "loses")
    terminal.wait_for("Enter password: ")
    terminal.type(PASSWORD + "\n")
    code, screen = terminal.finish()
    assert code == 0, screen
    assert screen.split()[-1] == "seen"
    assert "s3cret" not in screen


def test_ctrl_c_at_the_prompt_turns_echo_on_again(ladle, login):
    terminal = Terminal(ladle, "list-tables", *login, "-P")
    terminal.wait_for("Enter password: ")
    terminal.type("s3c\x03")
    terminal.wait_for("no password was entered")
    assert termios.tcgetattr(terminal.keyboard)[3] & termios.ECHO
    assert terminal.finish()[0] == 130


def test_the_prompt_never_reads_a_pipe(ladle, login):
    process = ladle.start("list-tables", *login, "-P", start_new_session=True)
    assert "-P needs a terminal" in process.communicate()[1]
    assert process.returncode == 1


def test_a_password_file_that_cannot_be_used(ladle, login):
    command = ["list-tables", *login, "--password-file", "/etc/password"]
    assert "for a file of this machine, write file:///PATH" in ladle.fails(*command)
    ladle.write("/etc/password", PASSWORD.encode("utf-16"))
    assert "is UTF-16" in ladle.fails(*command)
    assert "not both" in ladle.fails(*command, "--password", "x")
    assert "Ladle runs no Java" in ladle.fails(command[0], f"{LOADER}class=my.Own", *command[1:])


def test_a_password_file_and_a_credential_store_may_be_on_hdfs(ladle, login, folder_on):
    folder = folder_on("hdfs")
    folder.write("secret", PASSWORD)
    folder.write("a.jceks", STORE.read_bytes())
    assert (
        ladle("list-tables", *login, "--password-file", f"{folder.path}/secret").stdout == "seen\n"
    )
    provider = f"-Dhadoop.security.credential.provider.path=jceks://hdfs{folder.path}/a.jceks"
    assert ladle("list-tables", provider, *login, "--password-alias", "shop.db").stdout == "seen\n"


def test_an_encrypted_password_file_logs_in(ladle, postgres):
    """Sqoop 1.4.7 logs in with these bytes too."""
    ladle.write("secret", bytes.fromhex("6ffcc89f5a6a3eab1982e4f8b7559dea"))
    login = [*postgres.flags()[:4], "--password-file", "secret"]

    def command(*settings):
        typed = (f"{LOADER}crypto.{setting}" for setting in settings)
        return ["list-databases", f"{LOADER}class={CLASSES}CryptoFileLoader", *typed, *login]

    assert postgres.name in ladle(*command("passphrase=open sesame")).stdout
    assert "give its passphrase" in ladle.fails(*command())
    for other in ("salt=NaCl", "iterations=9", "salt.key.len=256"):
        message = ladle.fails(*command("passphrase=open sesame", other))
        assert "cannot be decrypted" in message
        assert "sesame" not in message
    assert "must give AES" in ladle.fails(*command("passphrase=open sesame", "alg=DES"))


def test_a_password_file_may_hold_an_alias(ladle, login):
    command = [
        "list-tables",
        f"{LOADER}class={CLASSES}CredentialProviderPasswordLoader",
        f"-Dhadoop.security.credential.provider.path=localjceks://file{STORE}",
        *login,
        *["--password-file", "alias"],
    ]
    ladle.write("alias", "shop.db\n")
    assert ladle(*command).stdout == "seen\n"
    ladle.write("alias", PASSWORD)
    assert "s3cret" not in ladle.fails(*command)


def test_other_users_cannot_see_a_password_in_the_arguments(gated, login):
    login[1] += "?password=s3cret-too"
    flags = ["--password", PASSWORD, "--table", "t", *gated.held]
    process = gated.ladle.start("import", "-Dfs.s3a.secret.key=s3cret", *login, *flags)
    gated.wait_for(process)
    seen = Path(f"/proc/{process.pid}/cmdline").read_text()
    gated.release()
    message = process.communicate()[1]
    assert process.returncode == 0, message
    assert "\0--table\0t\0" in seen
    assert "s3cret" not in seen
