"""Exporting and erasing one made-up student."""

import io
import json
import re
import shutil
import zipfile

import pytest
from openpyxl import Workbook

from readback import api
from readback.desk.uploads import Uploads
from readback.files import notebook_bytes, sha256, zipped
from readback.gradebook.database import marks_elsewhere, writing
from readback.gradebook.rows import insert
from readback.gradebook.tables import RequestRow
from readback.handins.inbox import Inbox
from readback.handins.live import Ballot, alias
from readback.limits import Room
from readback.privacy import erase
from readback.privacy.erase import erase_student
from readback.privacy.export import export_student
from readback.privacy.holdings import student_holdings
from tests.released.fixtures import unpack
from tests.support import notebooks
from tests.support.courses import configure, needs_exchange, new_course, open_gradebook, readback
from tests.support.desk import answers, tick
from tests.support.notebooks import ONE

pytestmark = [pytest.mark.slow, needs_exchange]
ROSTER = """id,first_name,last_name,email,lms_user_id
Zelda.Q,Zelda,Quokka,zq77@made-up.example,
zelda.q2,Wilma,Wombat,wilma@made-up.example,
xavi,Xavi,Numbat,xn@made-up.example,880011
yuki,Yuki,Bilby,yb@made-up.example,880022
"""
SIGNS = {
    "Zelda.Q": rb"(?i)zelda\.q(?!2)|quokka|zq77|marzipan",
    "zelda.q2": rb"(?i)zelda\.q2|wombat|wilma|nougat",
    "xavi": rb"(?i)xavi|numbat|xn@made|praline",
    "yuki": rb"(?i)yuki|bilby|yb@made|toffee",
}
WORDS = dict(zip(SIGNS, ("marzipan", "nougat", "praline", "toffee"), strict=True))


def work(text):
    return notebook_bytes(notebooks.handout(chat=notebooks.solution(), explain=text))


def unpacked(name, content):
    yield name, name.encode() + b" " + content * (not content.startswith(b"PK"))
    if content.startswith(b"PK") and zipfile.is_zipfile(io.BytesIO(content)):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for each in archive.namelist():
                yield from unpacked(f"{name}/{each}", archive.read(each))


def everything(root):
    for path in sorted(root.rglob("*")):
        content = path.read_bytes() if path.is_file() else b""
        yield from unpacked(path.relative_to(root).as_posix(), content)


def found_in(root, signs):
    return [name for name, content in everything(root) if re.search(signs, content)]


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    """Two hand in on a Hub, one of them under several logins, and two through Canvas."""
    root = new_course(tmp_path_factory.mktemp("term") / "course")
    (root / "roster.csv").write_text(ROSTER)
    api.roster(course := api.Course(root), root / "roster.csv")
    api.release(course, 1, "2099-01-01 12:00 UTC")
    inbox = Inbox(course)
    for logins in (("zelda.q", "zelda.q2"), ("Zelda.Q", "zelda.q2")):
        for login, word in zip(logins, WORDS.values(), strict=False):
            files = {f"{ONE}.ipynb": work(f"Try {len(inbox.waiting())}: {word}.")}
            inbox.take(login, ONE, zipped(files), Room(5), None)
        api.grade(course, 1)
    inbox.take("zq77@made-up.example", ONE, zipped({"note.txt": b"marzipan"}), Room(5), None)
    for old in inbox.inbound.glob("zq77*"):  # As the service hides an original.
        old.rename(old.with_name(f".{old.name}"))
    names = {"xavi": "numbatxavi_880011_501_w.ipynb", "yuki": "bilbyyuki_880022_502_w.ipynb"}
    (root / "canvas.zip").write_bytes(zipped({n: work(WORDS[s]) for s, n in names.items()}))
    api.grade(course, 1, download=root / "canvas.zip")
    prediction = {"format": 2, "chapter": ONE, "question": "q", "answer": "a", "text": ""}
    prediction |= {"at": "2027-01-01T00:00:00+00:00", "how": "first"}
    ballot, live = Ballot(course, inbox), inbox.folder / "live" / f"{ONE}.jsonl"
    for student, word in WORDS.items():
        api.export_marks(course, 1, root / "marks.xlsx")
        for comment in (f"Replaced {word}. " * 500, f"Good {word}."):
            tick(course, student, 1, comment=comment)
        api.extend(course, student, 1, "2 days")
        ballot.add(student, ONE, [prediction | {"answer": word}])
        unsalted = sha256(f"{ONE} {student}".encode())[:16]
        with live.open("a") as file:
            file.write("\n" + json.dumps({"format": 1, "who": unsalted, "record": word}))
        (sitting := inbox.folder / "sittings" / "quiz" / f"{student}.jsonl").parent.mkdir(
            parents=True, exist_ok=True
        )
        sitting.write_text(word)
        with (root / ".nbgrader.log").open("a") as file:
            file.write(f"[INFO] Collected {ONE} from {student}\n")
        about = {"assignment": ONE, "notebook": ONE, "cell": "explain", "points": 1}
        with writing(course) as db:
            insert(db, [RequestRow(student=student, reason=word, **about)])
    api.return_feedback(course, 1)
    api.report(course, to=root / "report.html")
    api.export_marks(course, 1, root / "blind.csv", names=False)
    for form in ("csv", "canvas", "moodle"):
        api.export(course, to=root / "grades.csv", form=form)
    api.back_up(course, root / "back-up.zip")
    api.restore_back_up(root, root / "back-up.zip")
    shutil.copy(root / "gradebook.db", root / "gradebook (conflicted copy).db")
    (pulled := root / "submitted" / ".canvas" / ONE / "503").parent.mkdir(parents=True)
    pulled.write_bytes(b"praline")
    return root


@pytest.fixture
def root(term, tmp_path):
    return shutil.copytree(term, tmp_path / "course")


def others(course, student, to):
    """All that is known of everybody else."""
    told = {}
    for other in sorted(SIGNS.keys() - {student}):
        status = api.student_work(course, other, 1).status
        path = export_student(course, other, to / f"{other}.zip").path
        files = {
            name: content
            for name, content in unpacked("", path.read_bytes())
            if name and ".gradebook-copies" not in name
        }
        about = json.loads(files.pop("/readback-student.json").partition(b" ")[2])
        told[other] = status.total, status.returned, about | {"made": ""}, files
    return told


@pytest.mark.parametrize("student", ["Zelda.Q", "xavi"])
def test_an_erased_student_is_nowhere_and_nobody_else_changes(root, tmp_path, student):
    course = api.Course(root)
    signs = SIGNS[student] + b"|" + alias(course, ONE, student).encode()
    before, files = others(course, student, tmp_path / "before"), dict(everything(root))
    listed = student_holdings(course, student)
    assert dict(everything(root)) == files and all(each[1] for each in before.values())
    places = [each.path.relative_to(root).as_posix() for each in listed.places]
    hits = found_in(root, signs)
    assert len(hits) > 30 and all(name.startswith(tuple(places)) for name in hits)
    grades = (root / "grades.csv").read_bytes().splitlines()

    assert erase_student(course, student) == listed
    assert found_in(root, signs) == []
    assert others(course, student, tmp_path / "after") == before
    assert (root / "grades.csv").read_bytes().splitlines() == [
        line for line in grades if not re.search(signs, line)
    ]
    assert [each.kind for each in marks_elsewhere(course)] == ["rival-gradebook"]
    assert api.import_marks(course, 1, root / "marks.xlsx", "Kim").changed == 0
    api.restore_back_up(root, root / "back-up.zip")
    api.grade(course, 1)
    assert answers(course).keys() == before.keys() and found_in(root, signs) == []


@pytest.mark.parametrize("student", ["Zelda.Q", "xavi"])
def test_an_export_has_all_of_theirs_and_nothing_of_the_others(root, tmp_path, student):
    done = export_student(api.Course(root), student, tmp_path / "out" / "a.zip")
    for other in SIGNS.keys() - {student}:
        assert found_in(tmp_path / "out", SIGNS[other]) == []
    with zipfile.ZipFile(done.path) as archive:
        about, names = json.loads(archive.read("readback-student.json")), archive.namelist()
    assert about["chapters"][ONE]["total"] == 8
    assert about["rows"]["readback_request"][0]["reason"] == WORDS[student]
    assert {row["by"] for row in about["rows"]["readback_mark"]} == {"Kim"}
    own = [p for step in ("submitted", "feedback") for p in (root / step / student).rglob("*.*")]
    wanted = {f"files/{each.relative_to(root).as_posix()}" for each in own if each.is_file()}
    wanted |= {
        f"files/exchange/{each}.jsonl" for each in (f"live/{ONE}", f"sittings/quiz/{student}")
    }
    assert wanted <= {*names}
    with pytest.raises(api.Problem, match="exists already"):
        export_student(api.Course(root), student, done.path)


@pytest.mark.parametrize(("step", "calls"), [("_delete", 3), ("_delete", -1), ("vacuum", 1)])
def test_an_erase_that_is_killed_can_be_finished(root, monkeypatch, step, calls):
    course, real, made = api.Course(root), getattr(erase, step), []
    calls %= sum(each.whole for each in student_holdings(course, "Zelda.Q").places)

    def dying(path):
        if len(made) == calls:
            raise KeyboardInterrupt
        made.append(real(path))

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(erase, step, dying)
        erase_student(course, "Zelda.Q")
    erase_student(course, "Zelda.Q")
    assert found_in(root, SIGNS["Zelda.Q"]) == [] and len(answers(course)) == 3


def test_what_a_desk_holds_or_left_behind_is_erased_and_no_other_courses(root, tmp_path):
    ours, others = Uploads(root), Uploads(tmp_path)
    files = [each.new("roster.csv") for each in (ours, others)]
    for file in files:
        file.write_text("id\nxavi")
    for who, is_listed in (("xavi", True), ("a-slip", False)):
        places = api.student_holdings(api.Course(root), who).places
        assert (files[0].parent in [each.path for each in places]) == is_listed
    api.erase_student(api.Course(root), "xavi")
    assert [each.exists() for each in files] == [False, True]
    with pytest.raises(api.Problem, match="no longer kept"):
        ours.find(files[0].parent.name)


def test_one_whom_nbgrader_removed_is_erased_from_files_and_free_pages(root):
    with open_gradebook(root) as gradebook:
        gradebook.remove_student("xavi")
    erase_student(api.Course(root), "xavi")
    assert found_in(root, SIGNS["xavi"]) == []


def test_the_command_lists_asks_and_names_what_it_cannot_reach(root):
    configure(root, 'c.Readback.extensions = {"01-no-memory": {"xavi": "1 day"}}')
    (root / ".git").mkdir()
    tick(api.Course(root), "yuki", 1, comment="The same as Xavi Numbat's.")
    book = Workbook()
    for row in (["id", "mark"], ["xavi", 1], ["yuki", "=B2+1"]):
        book.active.append(row)
    book.save(root / "own.xlsx")
    own = (root / "own.xlsx").read_bytes()
    asked = readback(root, "student", "erase", "xavi", ok=False, input="n\n")
    assert asked.returncode == 1 and (root / "submitted" / "xavi").exists()
    said = readback(root, "student", "erase", "xavi", "--yes").stdout
    for words in (
        *("submitted/xavi: theirs", "gradebook.db: ", "nbgrader_config.py names them"),
        *("git repository", "Your LMS", "another student's work names them", "own.xlsx has"),
    ):
        assert words in said and words in asked.stdout
    assert (root / "own.xlsx").read_bytes() == own and not (root / "submitted" / "xavi").exists()
    for typed, why in (("xavi", "nothing on xavi"), ("YUKI", "mean 'yuki'"), ("..", "no student")):
        assert why in readback(root, "student", "erase", typed, "--yes", ok=False).stderr


def test_a_student_is_erased_from_a_course_that_has_no_record_yet(tmp_path):
    course = api.Course(root := unpack("course", tmp_path, "f7509c0"))
    before = api.export(course).scores
    dropped = next(each.id for each in api.students(course) if each.dropped)
    for student in (dropped, min(before)):
        assert found_in(root, student.encode())
        erase_student(course, student)
        assert {*found_in(root, student.encode())} <= {"nbgrader_config.py"}
    assert api.export(course).scores == {s: before[s] for s in sorted(before)[1:]}


def test_folders_are_found_by_the_courses_own_structure(tmp_path):
    root = new_course(tmp_path / "course")
    structure = "{nbgrader_step}/{assignment_id}/{student_id}"
    configure(root, f"c.CourseDirectory.directory_structure = {structure!r}")
    configure(root, f"c.CourseDirectory.feedback_directory = {str(tmp_path / 'out')!r}")
    theirs = [root / "submitted" / ONE / each for each in ("7", ".earlier/7", ".7.partial")]
    theirs.append(tmp_path / "out" / ONE / "7")
    kept = [root / "submitted" / ONE / "17" / "7", root / "source" / ONE / "7"]
    for folder in (*theirs, *kept):
        folder.mkdir(parents=True)
        (folder / "a.csv").write_text("id\n7\n")
    (root / "grades.csv").write_bytes("id;mark\r\n17;7\r\n7;3\r\n".encode("utf-16"))
    erase_student(api.Course(root), "7")
    assert not any(each.exists() for each in theirs)
    assert all((each / "a.csv").read_text() == "id\n7\n" for each in kept)
    assert (root / "grades.csv").read_bytes() == "id;mark\r\n17;7\r\n".encode("utf-16")


def test_of_two_namesakes_in_moodles_zips_only_one_goes(tmp_path):
    course = api.Course(root := new_course(tmp_path / "course"))
    texts = {41: "marzipan", 42: "nougat"}
    files = {f"Sam Lee_{n}_assignsubmission_file/w.ipynb": work(texts[n]) for n in texts}
    (root / "moodle.zip").write_bytes(zipped(files))
    (root / "sheet.csv").write_text(
        "Identifier,Full name,Email address\n"
        + "".join(f"Participant {n},Sam Lee,sam{n}@made-up.example\n" for n in texts)
    )
    api.roster(course, root / "sheet.csv")
    api.grade(course, 1, download=root / "moodle.zip", worksheet=root / "sheet.csv")
    api.return_feedback(course, 1)
    kept = found_in(root, b"nougat")
    erase_student(course, "sam41")
    assert found_in(root, b"marzipan|sam41|Lee_41") == []
    assert {n for n in kept if "gradebook" not in n} <= {*found_in(root, b"nougat")}


@pytest.mark.parametrize("who", ["7", "source"])
def test_downloads_go_however_they_are_laid_out_and_a_name_alone_deletes_nothing(tmp_path, who):
    course = api.Course(root := new_course(tmp_path / "course"))
    people = {who: ("Zoë Quokka", work("marzipan")), "17": ("Wilma Wombat", work("nougat"))}
    rows = "".join(f"{id},{name.replace(' ', ',')}\n" for id, (name, _) in people.items())
    (root / "roster.csv").write_text(f"id,first_name,last_name\n{rows}", encoding="utf-8")
    api.roster(course, root / "roster.csv")
    layouts = ("{id}/w.ipynb", "week/{id}/w.ipynb", f"{{id}}_{ONE}.ipynb", "{name}/w.ipynb")
    for n, layout in enumerate((*layouts, "{name}_9{n}_assignsubmission_file/w.ipynb")):
        files = {
            layout.format(id=id, name=name, n=len(name)): nb for id, (name, nb) in people.items()
        }
        (root / f"{n}.zip").write_bytes(zipped(files))
        shutil.unpack_archive(root / f"{n}.zip", root / "downloads" / f"as-{n}")
    api.grade(course, 1, download=root / "0.zip")
    (root / "slides.zip").write_bytes(slides := zipped({f"{who}.pdf": b"Week seven"}))
    (root / f"{who}.md").write_text("Week seven")
    api.back_up(course, root / "back-up.zip")
    kept = {name for name in found_in(root, b"nougat") if "gradebook" not in name}

    left = "".join(erase_student(course, who).out_of_reach)
    assert found_in(root, b"marzipan|Quokka") == [] and kept <= {*found_in(root, b"nougat")}
    assert (root / "slides.zip").read_bytes() == slides and (root / f"{who}.md").exists()
    assert f"slides.zip/{who}.pdf has a name like theirs" in left and f"{who}.md has a name" in left
    assert "w.ipynb" not in left
