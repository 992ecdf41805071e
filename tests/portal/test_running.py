def test_a_database_that_would_drop_letters_is_refused(new_database, new_muutto):
    muutto = new_muutto(DATABASE_URL=new_database("template0", "LOCALE 'C'"))
    done = muutto.run("verify", check=False)
    assert done.returncode == 1
    assert "ä and ö" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_misspelt_command_starts_no_database(muutto_private):
    done = muutto_private.run("srve", check=False)
    assert (done.returncode, done.stderr) == (2, "muutto: there is no command 'srve'. See `muutto --help`.\n")
    assert not (muutto_private.data / "database").exists()


def test_the_deployment_checks_are_clean_behind_https(new_muutto):
    new_muutto(MUUTTO_URL="https://muutto.example.org").run("check", "--deploy", "--fail-level", "WARNING")
