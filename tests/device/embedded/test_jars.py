import base64
import hashlib
import io
import re
import sys
import traceback
import zipfile

import pytest

from droidsweep.base.errors import BadInput
from droidsweep.device.embedded import jars, maven, maven_settings, pins
from droidsweep.device.embedded.pins import Artifact
from tests.support.maven_mock import repository, self_signed

PINNED = pins.groups()


def aar():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as library:
        library.writestr("classes.jar", b"classes")
    return data.getvalue()


def pin(coordinates, data):
    return Artifact(coordinates, len(data), hashlib.sha256(data).hexdigest())


JAR = b"a jar" * 1000
FILES = {"org/x/a/1.0/a-1.0.jar": JAR, "org/x/b/2/b-2.aar": aar()}
A, B = pin("org.x:a:1.0", JAR), pin("org.x:b:2:aar", FILES["org/x/b/2/b-2.aar"])


@pytest.fixture(autouse=True)
def central(tmp_path, monkeypatch):
    """A fresh user, for whom Maven Central is a mock and Google's repository is an empty corner of it."""
    for name in "MAVEN_HOME", "DROIDSWEEP_MAVEN_SETTINGS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE":
        monkeypatch.delenv(name, raising=False)
    for name, value in ("HOME", tmp_path), ("DROIDSWEEP_CACHE", tmp_path / "cache"), ("PATH", ""), ("no_proxy", "*"):
        monkeypatch.setenv(name, str(value))
    monkeypatch.setattr(
        pins, "groups", lambda: {"host": (A,), "web": (), "translator": (B,), "android-35": (A, pin("g:i:1", b"i"))}
    )
    monkeypatch.setattr(maven, "PAUSES", (0, 0.001, 0.002))
    with repository(FILES) as server:
        monkeypatch.setattr(maven_settings, "CENTRAL", ("central", server.url))
        monkeypatch.setattr(maven_settings, "GOOGLE", ("google", f"{server.url}/google"))
        yield server


@pytest.fixture
def settings(tmp_path):
    def write(body, encoding="utf-8"):
        (tmp_path / ".m2").mkdir(exist_ok=True)
        head = '<?xml version="1.0" encoding="UTF-8"?>\r\n<settings xmlns="http://maven.apache.org/SETTINGS/1.2.0">'
        (tmp_path / ".m2" / "settings.xml").write_bytes(f"{head}{body}</settings>".encode(encoding))

    return write


@pytest.fixture
def company():
    with repository(FILES) as server:
        yield server


def mirror(url, of="*", name="company", extra=""):
    return f"<mirrors><mirror><id>{name}</id><url>{url}/</url><mirrorOf>{of}</mirrorOf>{extra}</mirror></mirrors>"


def server(body):
    return f"<servers><server><id>company</id>{body}</server></servers>"


def basic(login):
    return "Basic " + base64.b64encode(login.encode()).decode()


def fetched():
    return jars.libraries("host")[0].read_bytes() == JAR


def test_a_cached_jar_needs_no_network_and_no_settings(central, settings, capsys):
    assert fetched() and "Fetching the host libraries" in capsys.readouterr().err
    settings("<broken")
    assert fetched() and len(central.requests) == 1 and capsys.readouterr().err == ""


def test_an_android_library_comes_from_google_as_its_classes(central):
    central.files = {f"google/{B.path}": FILES[B.path]}
    [jar] = jars.libraries("translator")
    assert (jar.name, jar.read_bytes()) == ("b-2.jar", b"classes")


def test_the_framework_is_one_folder_and_counts_as_missing_until_whole(central):
    before = jars.missing_bytes(35)
    with pytest.raises(BadInput, match="cannot fetch g:i:1"):
        jars.framework(35)
    assert jars.missing_bytes(35) == before
    central.files["g/i/1/i-1.jar"] = b"i"
    assert sorted(path.name for path in jars.framework(35).plain.parent.iterdir()) == ["a-1.0.jar", "i-1.jar"]
    assert jars.missing_bytes(35) == A.size + B.size


def test_another_api_level_is_refused():
    with pytest.raises(BadInput, match="choose 28 or 35"):
        jars.framework(30)


@pytest.mark.parametrize(("body", "cause"), [(JAR[::-1], "pinned checksum"), (JAR * 2, "larger than")])
def test_other_bytes_are_never_cached(central, tmp_path, body, cause):
    central.files[A.path] = body
    with pytest.raises(BadInput, match=cause):
        fetched()
    assert not list((tmp_path / "cache").rglob("*.jar"))


def test_passing_faults_are_tried_again(central):
    central.faults = [503, "cut"]
    assert fetched() and len(central.requests) == 3


@pytest.mark.parametrize(("content", "requests"), [(JAR, 0), (b"damaged", 1)])
def test_the_local_repository_is_used_if_it_is_right(central, settings, tmp_path, content, requests):
    (tmp_path / "local" / A.path).parent.mkdir(parents=True)
    (tmp_path / "local" / A.path).write_bytes(content)
    settings("<localRepository>${user.home}/local</localRepository>")
    assert fetched() and len(central.requests) == requests


def test_offline_asks_no_server(central, settings):
    settings("<offline>true</offline>")
    with pytest.raises(BadInput, match="<offline>"):
        fetched()
    assert not central.requests


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_mirror_with_a_password_from_the_environment(central, company, settings, monkeypatch, encoding):
    monkeypatch.setenv("TOKEN", "p€ss:&")
    company.demands = {"Authorization": basic("zoë:p€ss:&")}
    settings(mirror(company.url) + server("<username>zoë</username><password>${env.TOKEN}</password>"), encoding)
    assert fetched() and not central.requests


def test_a_mirror_in_a_folder(central, settings, tmp_path):
    (tmp_path / "my disk" / A.path).parent.mkdir(parents=True)
    (tmp_path / "my disk" / A.path).write_bytes(JAR)
    settings(mirror((tmp_path / "my disk").as_uri()) + "<offline>true</offline>")
    assert fetched() and not central.requests


def test_a_blocked_repository_is_not_asked(central, settings):
    settings(mirror(central.url, extra="<blocked>true</blocked>"))
    with pytest.raises(BadInput, match="cannot fetch"):
        fetched()
    assert not central.requests


@pytest.mark.parametrize(
    ("rule", "url", "covered"),
    [
        ("*", "https://a.test", True),
        ("other, central", "https://a.test", True),
        ("other", "https://a.test", False),
        ("*,!central", "https://a.test", False),
        ("*,!other", "https://a.test", True),
        ("external:*", "https://a.test", True),
        ("external:*", "http://localhost:1", False),
        ("external:*", "file:///a", False),
        ("external:http:*", "https://a.test", False),
        ("external:http:*", "http://a.test", True),
    ],
)
def test_mirror_rules(rule, url, covered):
    assert maven_settings.mirrors(rule, "central", url) == covered


def test_a_mirror_by_name_beats_an_earlier_wildcard(settings):
    settings(mirror("https://all.test", name="all") + mirror("https://one.test", of="central"))
    assert [found.url for found in maven_settings.load_settings().repositories] == [
        "https://one.test",
        "https://all.test",
    ]


def test_the_global_settings_count_but_the_users_win(settings, tmp_path, monkeypatch):
    (tmp_path / "conf").mkdir()
    (tmp_path / "conf" / "settings.xml").write_text(f"<settings>{mirror('https://all.test', name='all')}</settings>")
    monkeypatch.setenv("MAVEN_HOME", str(tmp_path))
    settings(mirror("https://mine.test", of="*,!google"))
    assert [found.id for found in maven_settings.load_settings().repositories] == ["company", "all"]


@pytest.mark.parametrize(
    ("activation", "listed", "used"),
    [
        ("", "", False),
        ("", "p", True),
        ("<activeByDefault>true</activeByDefault>", "", True),
        ("<property><name>env.HOME</name></property>", "", True),
        ("<property><name>!env.HOME</name></property>", "", False),
        ("<property><name>env.HOME</name><value>/elsewhere</value></property>", "", False),
    ],
)
def test_repositories_of_active_profiles_come_first(central, company, settings, activation, listed, used):
    repositories = f"<repositories><repository><id>company</id><url>{company.url}</url></repository></repositories>"
    profile = f"<profile><id>p</id><activation>{activation}</activation>{repositories}</profile>"
    settings(f"<profiles>{profile}</profiles><activeProfiles><activeProfile>{listed}</activeProfile></activeProfiles>")
    assert fetched()
    assert (len(company.requests), len(central.requests)) == ((1, 0) if used else (0, 1))


@pytest.mark.parametrize(
    ("extra", "used"),
    [("", True), ("<active>false</active>", False), ("<nonProxyHosts>a.test|127.*</nonProxyHosts>", False)],
)
def test_a_proxy(central, company, settings, extra, used):
    company.demands = {"Proxy-Authorization": basic("me:p@ss")}
    place = f"<host>127.0.0.1</host><port>{company.server_port}</port>"
    settings(f"<proxies><proxy>{place}<username>me</username><password>p@ss</password>{extra}</proxy></proxies>")
    assert fetched()
    assert [request.path for request in company.requests] == ([f"{central.url}/{A.path}"] if used else [])


def test_credentials_do_not_follow_a_redirect(central, company, settings):
    token = "<property><name>Private-Token</name><value>hunter2</value></property>"
    login = "<username>me</username><password>hunter2</password>"
    company.demands, company.moved_to = {"Private-Token": "hunter2"}, central.url
    settings(mirror(company.url) + server(f"{login}<configuration><httpHeaders>{token}</httpHeaders></configuration>"))
    assert fetched()
    assert not {"Private-Token", "Authorization"} & set(central.requests[0].headers)


@pytest.mark.parametrize(
    ("login", "body", "cause"),
    [
        ("me:hunter2@", "", "HTTP 401, check the <server> with id 'company'"),
        ("", server("<username>me</username><password>hunter2</password>"), "HTTP 401"),
        ("", server("<username>me</username><password>{" + "hunter2" * 7 + "=}</password>"), "encrypted"),
        (
            "",
            "<proxies><proxy><host>[</host><username>me</username><password>hunter2</password></proxy></proxies>",
            "failed",
        ),
        ("me:hunter2@[", "", "not valid"),
        ("me:hunter2/x@", "", "not valid"),
    ],
)
def test_no_error_shows_a_password(company, settings, capsys, login, body, cause):
    company.demands = {"Authorization": "another"}
    settings(mirror(company.url.replace("//", f"//{login}")) + body)
    with pytest.raises(BadInput, match=cause) as refusal:
        fetched()
    assert "hunter2" not in "".join(traceback.format_exception(refusal.value)) + capsys.readouterr().err
    assert "\n" not in str(refusal.value)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the system's store is not OpenSSL's")
def test_a_certificate_counts_once_the_system_trusts_it(settings, tmp_path, monkeypatch):
    certificate = self_signed(tmp_path / "mock.pem")
    with repository(FILES, certificate) as company:
        settings(mirror(company.url))
        with pytest.raises(BadInput, match="certificate is not trusted"):
            fetched()
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert fetched()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<settings><a></settings>", "is not XML .*line 1"),
        ("<project/>", "does not start with <settings>"),
        ('<!DOCTYPE s [<!ENTITY a "b">]><settings>&a;</settings>', "entities"),
        (" " * (maven_settings.MAX_BYTES + 1), "over the limit"),
    ],
    ids=["broken", "other", "entity", "huge"],
)
def test_bad_settings_are_refused(tmp_path, monkeypatch, text, cause):
    (tmp_path / "named.xml").write_text(text)
    monkeypatch.setenv("DROIDSWEEP_MAVEN_SETTINGS", str(tmp_path / "named.xml"))
    with pytest.raises(BadInput, match=cause):
        fetched()


def test_every_api_level_is_pinned_plain_then_instrumented():
    for api in jars.API_LEVELS:
        plain, instrumented = (artifact.file_name for artifact in PINNED[f"android-{api}"])
        assert re.sub(r"-instrumented|-i\d+(?=\.jar)", "", instrumented) == plain != instrumented
