"""Internal records behave as dataclasses do."""

from dataclasses import field, replace

from cdclint.model.record import record


@record
class Login:
    user: str
    password: str = field(default="", repr=False)
    note: str = field(default="", compare=False)
    options: tuple[list[str], ...] = field(default=(), hash=False)


@record
class Admin(Login):
    pass


def test_records_are_equal_by_class_and_compared_fields():
    login = Login("ann", "secret", options=(["a"],))
    assert {login} == {replace(login, note="other")}
    assert login != replace(login, password="other")
    assert login != replace(login, options=())
    assert Login("ann") != Admin("ann")


def test_a_hidden_field_is_not_shown():
    assert repr(Login("ann", "secret")) == "Login(user='ann', note='', options=())"
