"""Files as Canvas and Moodle write them, in any language, and exports as they read them."""

from dataclasses import astuple
from pathlib import PurePosixPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from readback import api
from readback.errors import Problem
from readback.gradebook.identities import with_ids
from readback.gradebook.people import Person, id_problem
from readback.lms.downloads import Entry, by_person, opened
from readback.lms.matching import Matcher, Unmatched
from readback.lms.rosters import read_roster
from readback.lms.worksheets import read_worksheet
from tests.support.courses import totals
from tests.support.notebooks import ONE
from tests.term.test_downloads import SOLVED, download, returned
from tests.term.test_rosters import saved, students
from tests.term.test_term import table

GRADEBOOK = "Student,ID,SIS User ID,SIS Login ID,Section\n    Points Possible,,,,\n"
CLASS = [
    Person("ada", "Ada", "Oak", "ada@x.example", "41"),
    Person("bo1", "Bo", "Elm", "bo1@x.example", "42"),
    Person("bo2", "Bo", "Elm", "bo2@x.example", "43"),
    Person("rina", "रीना", "शर्मा"),
    Person("nam", "น้ำ", "สุขใจ"),
    Person("ali", "علی\u200cرضا", "نوری"),
]


def owners(names, worksheet=None, people=CLASS):
    matcher = Matcher(people, worksheet or {})
    entries = [Entry(PurePosixPath(name), 0, bytes) for name in names]
    return [matcher.student(each) for each in by_person(entries, matcher.knows, ONE)]


@pytest.mark.parametrize(
    "header",
    [
        "Vorname,Nachname,ID-Nummer,E-Mail-Adresse,Gruppen",
        "Prénom,Nom,Numéro d’identification,Adresse de courriel,Groupes",
        "Nom,Cognoms,Número ID,Adreça electrònica,Grups",
        "Nombre,Apellido(s),Número de ID,Dirección de correo,Grupos",
        "Nome,Sobrenome,Número de identificação,Endereço de e-mail,Grupos",
        "Nome,Cognome,Codice identificativo,Indirizzo email,Gruppi",
        "Adı,Soyadı,ID numarası,E-posta adresi,Gruplar",
        "Имя,Фамилия,Индивидуальный номер,Адрес электронной почты,Группы",
        "名,姓,IDナンバ,メールアドレス,グループ",
        "名,姓,学号,电子邮件地址,小组",
        "الاسم الأول,الاسم الأخير,رقم المُعرَّف,عنوان البريد الإلكتروني,المجموعات",
    ],
)
def test_moodles_headers_are_read_in_the_sites_language(tmp_path, header):
    (person,) = read_roster(saved(tmp_path, f"{header}\nAda,Oak,17,ada@x.example,B\n")).people
    assert astuple(person) == ("17", "Ada", "Oak", "ada@x.example", "", "student", "B")


def test_columns_in_another_language_can_be_named(course, typed):
    file = saved(course, "Jina,Ukoo,Nambari\nAda,Oak,17\n")
    assert "No column of names" in typed("roster", file, "--id-column", "Nambari")
    assert "FIELD=HEADER" in typed("roster", file, "--column", "Ukoo", ok=False)
    typed(
        "roster", file, "--column=id=Nambari", "--column=first_name=Jina", "--column=last_name=Ukoo"
    )
    assert students(course) == [("17", "Ada", "Oak", "", "")]


WORKSHEETS = {
    "Teilnehmer/in": "ID,Vollständiger Name,E-Mail-Adresse,Status",
    "参加者": "ID,フルネーム,メールアドレス,ステータス",
    "Partecipante ": "Identificativo,Nome,Indirizzo email,Stato",
    "Mshiriki ": "Kitambulisho,Jina kamili,Barua pepe,Hali",
}


@pytest.mark.parametrize("word", WORKSHEETS)
def test_a_worksheet_in_any_language_tells_namesakes_and_hidden_names_apart(tmp_path, word):
    rows = f"{word}31,Bo Elm,bo1@x.example,-\n{word}32,Bo Elm,bo2@x.example,-\n"
    worksheet = read_worksheet(saved(tmp_path, f"{WORKSHEETS[word]}\n{rows}"))
    names = [f"{who}_assignsubmission_file/a.ipynb" for who in ("Bo Elm_32", "{}_31")]
    hidden = word.replace("/", "").strip()
    assert owners([name.format(hidden) for name in names], worksheet) == ["bo2", "bo1"]


@pytest.mark.parametrize("word", [*WORKSHEETS][:3])
def test_a_worksheets_numbers_never_become_ids(tmp_path, word):
    file = saved(tmp_path, f"{WORKSHEETS[word]}\n{word}31,Bo Elm,bo@x.example,-\n")
    assert read_roster(file).people == [Person("", "Bo", "Elm", "bo@x.example")]


@pytest.mark.parametrize(
    "revealed",
    [
        "Identifier,Full name,Status\nParticipant 31,Ada Oak,-",
        "Identifier,Full name,Username,Status\nParticipant 31,Ada Oak-Elm,ada,-",
    ],
)
def test_hidden_names_get_a_remedy_that_works_on_a_site_that_shows_no_addresses(tmp_path, revealed):
    names = ["Participant_31_assignsubmission_file/a.ipynb"]
    for people in (CLASS, []):
        with pytest.raises(Unmatched, match="Reveal student identities"):
            owners(names, people=people)
    with pytest.raises(Problem, match="Reveal student identities"):
        read_worksheet(saved(tmp_path, "Identifier,Status,Grade\nParticipant 31,Submitted,\n"))
    assert owners(names, read_worksheet(saved(tmp_path, revealed))) == ["ada"]


def test_a_moodle_groups_number_is_not_taken_for_a_participants(tmp_path):
    text = "Identifier,Full name,Email address\nParticipant 3,Ada Oak,ada@x.example"
    worksheet = read_worksheet(saved(tmp_path, text))
    with pytest.raises(Unmatched, match="For a group's work"):
        owners(["Team Red_3_assignsubmission_file/a.ipynb"], worksheet)
    assert owners(["Team Red-Ada Oak_3_assignsubmission_file_/a.ipynb"], worksheet) == ["ada"]


@pytest.mark.parametrize(
    ("name", "on_the_roster", "without_one"),
    [
        (f"สุขใจน้ำ_77_900_{ONE}.ipynb", "nam", "สุขใจน้ำ-77"),
        ("शर्मारीना_LATE_77_900_a.ipynb", "rina", "शर्मारीना-77"),
        ("रीना शर्मा_7_assignsubmission_file/a.ipynb", "rina", "रीना-शर्मा"),
        ("علی\u200cرضا نوری_7_assignsubmission_file/a.ipynb", "ali", "علی-رضا-نوری"),
    ],
)
def test_a_name_in_any_script_is_matched(name, on_the_roster, without_one):
    assert owners([name]) + owners([name], people=[]) == [on_the_roster, without_one]


@pytest.mark.parametrize(
    ("name", "why"),
    [("शर्माराना_77_900_a.ipynb", "nobody on the roster"), ("studenttest_99_900_a.ipynb", "test")],
)
def test_a_stranger_is_nobody_in_the_class(name, why):
    with pytest.raises(Unmatched, match=why):
        owners([name])


def test_every_canvas_login_is_taken_and_keeps_its_id(course, typed):
    rows = [
        "\"O'Neil, Pat\",1,S1,pat.o'neil,A",
        '"Elm, Bo",2,S2,bo+x@x.example,A',
        '"Elm, Bob",3,S3,bo-x@x.example,B',
        '"Ash, Cy",4.0,,,B',
        '"Fir, Di",5,,../di fir,B',
        '"Student, Test",9,,,A and B',
        f'"Testteilnehmer",8,,{"0f" * 20},A',
    ]
    said = typed("roster", saved(course, GRADEBOOK + "\n".join(rows)))
    ids = {each[4]: each[0] for each in students(course)}
    assert ids == {
        "1": "pat.o-neil",
        "2": "bo-x@x.example-2",
        "3": "bo-x@x.example",
        "4": "canvas-4",
        "5": "di-fir",
    }
    assert "pat.o'neil as pat.o-neil" in said and "Cy Ash as canvas-4" in said
    assert "0 new, 0 updated" in typed("roster", saved(course, GRADEBOOK + "\n".join(rows[::-1])))
    assert {each.id: each.section for each in api.students(api.Course(course))}["canvas-4"] == "B"


@given(st.lists(st.text("aA.+'-@/ \\\u0e49é_", max_size=5), max_size=6, unique_by=str.casefold))
def test_any_logins_give_ids_that_are_safe_distinct_and_stable(logins):
    people = [Person(login, lms_user_id=str(at + 1)) for at, login in enumerate(logins)]
    settled = with_ids(people, [])
    assert len({each.id.casefold() for each in settled if not id_problem(each.id)}) == len(people)
    assert with_ids(people[::-1], settled) == settled[::-1]


def test_a_canvas_groups_upload_stays_flagged_and_its_feedback_keeps_its_name(course, typed):
    typed("roster", saved(course, f'{GRADEBOOK}"Oak, Ada",41,,ada,A\n"Elm, Bo",42,,bo,A'))
    name = "teamred_41_900_work at 9.41\u202fPM.ipynb"
    said = typed("grade", 1, "--from", download(course, {name: SOLVED}))
    assert totals(course) == {"ada": 7}
    for summary in (said, typed("grade", 1)):
        assert "ada: Canvas calls this upload teamred, so it may be a group's" in summary
    typed("return", 1)
    assert [*returned(course, "canvas")] == [name]

    said = typed("export", "--format", "canvas", "--out-of", 60)
    assert table(course / "grades-canvas.csv")[1:] == [
        ["    Points Possible", "", "", "", "", "60"],
        ["Oak, Ada", "41", "", "ada", "A", "35"],
    ]
    assert "holds for them stays: bo." in said and f"{ONE} of 60" in said
    assert "above 0" in typed("export", "--out-of", "nan", ok=False)


def test_no_file_name_gets_a_character_that_windows_cannot_write(tmp_path):
    names = {"ada/9.41\u202fPM.png": "", "ada/a\u202e\x07.txt": ""}
    with opened(download(tmp_path / "course", names)) as entries:
        assert [each.path.name for each in entries] == ["9.41\u202fPM.png", "a__.txt"]
