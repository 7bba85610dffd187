"""Moodle writes its files' headers in the language of whoever downloads them.

The words are those of Moodle 4.5's language packs. Brazilian Portuguese, Czech, Danish, Finnish,
Norwegian and Polish follow much older packs.
"""

import re
from collections.abc import Sequence

from readback.gradebook.people import squash

_ENGLISH = "username idnumber firstname lastname fullname email groups identifier participant"
# In the order above. A slash parts the words of different versions, and a dash is a word that
# needs no translating or is not known.
_LANGUAGES = {
    "ar": "اسم المستخدم|رقم المعرف|الاسم الأول|الاسم الأخير|الاسم كاملا|عنوان البريد الإلكتروني|"
    "المجموعات|المعرف|المشارك",
    "ca": "Nom d'usuari|Número ID|Nom|Cognoms|Nom complet|Adreça electrònica|Grups|Identificador|-",
    "cs": "Uživatelské jméno|-|Křestní jméno|Příjmení|Celý název|E-mailová adresa|Skupiny|-|-",
    "da": "Brugernavn|Id-nummer|Fornavn|Efternavn|Fulde navn|E-mail-adresse|Grupper|-|-",
    "de": "Anmeldename|ID-Nummer|Vorname|Nachname|Vollständiger Name|E-Mail-Adresse|Gruppen|-|"
    "Teilnehmer(in)",
    "el": "Όνομα χρήστη|Αναγνωριστικός αριθμός|Μικρό Βαπτιστικό όνομα|Επίθετο/Επώνυμο|Πλήρες όνομα|"
    "Διεύθυνση ηλε.ταχυδρομείου|Ομάδες|Αναγνωριστικό|Συμμετέχων/Συμμετέχοντας",
    "es": "Nombre de usuario|Número de ID|Nombre|Apellido(s)|Nombre completo|Dirección de correo|"
    "Grupos|Identificador|Participante",
    "eu": "Erabiltzaile-izena|ID zenbakia|Izena|Abizena/Abizena(k)|Izen osoa|Helbide elektronikoa|"
    "Taldeak|Identifikatzailea|Partaidea",
    "fi": "Käyttäjätunnus|Tunnistenumero|Etunimi|Sukunimi|Koko nimi|Sähköpostiosoite|Ryhmät|-|-",
    "fr": "Nom d'utilisateur|Numéro d'identification|Prénom|Nom/Nom de famille|Nom complet|"
    "Adresse de courriel|Groupes|Identifiant|-",
    "gl": "Nome de usuario|Número ID|Nome|Apelido/Apelidos|Nome completo|Enderezo de correo|Grupos|"
    "Identificador|Participante",
    "it": "-|Codice identificativo|Nome|Cognome|-|Indirizzo email|Gruppi|Identificativo|"
    "Partecipante",
    "ja": "ユーザ名|IDナンバ/IDナンバー|名|姓|フルネーム|メールアドレス|グループ|-|参加者",
    "ko": "사용자 아이디|id 번호|이름|성|전체 이름|이메일 주소|모둠|식별자|참가자",
    "lt": "Naudotojo vardas|ID numeris|Vardas|Pavardė|Visas pavadinimas|El. pašto adresas|"
    "Kurso grupės|Identifikatorius|Dalyvis",
    "nl": "Gebruikersnaam|Nummer (ID)|Voornaam|Achternaam|Volledige naam|E-mailadres|Groepen|"
    "Identificatie|Deelnemer",
    "no": "Brukernavn|ID-nummer|Fornavn|Etternavn|Fullt navn|E-postadresse|Grupper|-|-",
    "pl": "Nazwa użytkownika|Numer ID|Imię|Nazwisko|Pełna nazwa|-|Grupy|-|-",
    "pt": "Nome de utilizador/Nome de usuário|Número de identificação/Número de identificação (ID)|"
    "Nome|Apelido/Sobrenome|Nome completo|Endereço de e-mail|Grupos|Identificador|Participante",
    "ro": "Nume de utilizator|Număr ID|Prenume|Nume de familie|Nume complet|Adresa de e-mail|"
    "Grupuri|Identificator|-",
    "ru": "Логин|Индивидуальный номер|Имя|Фамилия|Полное имя|Адрес электронной почты|Группы|"
    "Идентификатор|Участник",
    "sv": "Användarnamn|ID nummer|Förnamn|Efternamn|Fullständigt namn|E-postadress|Grupper|"
    "Identifierare|Deltagare",
    "tr": "Kullanıcı adı|ID numarası|Adı|Soyadı|Tam adı|E-posta adresi|Gruplar|Tanımlayıcı|"
    "Katılımcı",
    "uk": "Ім'я входу|Індивідуальний номер|Ім'я|Прізвище|Повна назва|Електронна пошта|Групи|"
    "Ідентифікатор|Учасник",
    "zh": "用户名|学号|名|姓/姓氏|全名|电子邮件地址|小组|标识符|参与人",
}
_WORDS = [
    {
        squash(word): english
        for english, words in zip(_ENGLISH.split(), language.split("|"), strict=True)
        for word in words.split("/")
        if word != "-"
    }
    for language in _LANGUAGES.values()
]
_PARTICIPANT = {"participant"} | {
    word for words in _WORDS for word, english in words.items() if english == "participant"
}
_ALSO_A_FULL_NAME = {"nom", "nombre", "nome", "이름"}


def in_english(header: Sequence[str]) -> list[str]:
    """A header's names, squashed. One language is chosen for all, since `Nom` has two meanings."""
    names = list(map(squash, header))
    words = max(_WORDS, key=lambda each: len(each.keys() & names))
    english = [words.get(name, name) for name in names]
    if sum(each in ("firstname", "lastname", "surname", "fullname") for each in english) == 1:
        return ["fullname" if a in _ALSO_A_FULL_NAME else words.get(a, a) for a in names]
    return english


def is_participant(text: str) -> bool:
    """Whether this is what Moodle shows in the place of a name, with or without its number."""
    return re.sub(r"\d+$", "", squash(text)) in _PARTICIPANT
