import pytest
from samples import kb

# Made up, and joined here so that no scanner takes this file for a leak.
RANDOM = "q7Zr2Lm9Xc4Vb8Nw" + "3Kd6Hf1Js5Tg0PyUa2Ew"


@pytest.mark.parametrize(
    ("template", "value"),
    [
        ("The key is {}.", "AKIA" + "Q7ZR2LM9XC4VB8NW"),
        ("```sh\nexport GH={}\n```", "ghp_" + RANDOM),
        ("Use `{}`", "sk-ant-" + "api03-" + RANDOM),
        ("---\ntoken: {}\n---", RANDOM),
        ('```json\n{{"apiKey": "{}"}}\n```', RANDOM),
        ("aws_secret_access_key = {}", RANDOM[:12] + "/" + RANDOM[12:] + "+x9"),
        ("DB_PASSWORD={}", "hunter2!" + "Blue"),
        ("**Password:** `{}`", "Tr0ub4" + "dor&3"),
        ("[db](postgres://shop:{}@db.internal/shop)", "wintermute" + "77"),
        ("[x](gone.md?token={})", RANDOM),
        ("curl -H 'Authorization: Bearer {}'", RANDOM),
        ("-----BEGIN RSA PRIVATE" + " KEY-----\n{}\n-----END RSA PRIVATE KEY-----", RANDOM * 2),
        ("-----BEGIN RSA PRIVATE" + " KEY-----\n{}\n", "q7Zr\\+" + RANDOM),
        ("-----BEGIN RSA PRIVATE" + "&#32;KEY-----\n{}\n", RANDOM * 2),
        ('---\r\ntitle: "ghp_q7\\\r\n  {}"\r\n---', RANDOM),
    ],
)
def test_a_secret_is_found_once_and_never_printed(repo, template, value):
    repo.write(kb({"a.md": template.format(value) + "\n"}))
    assert [f["rule"] for f in repo.findings()].count("secret") == 1
    for form in ("text", "json", "github", "sarif", "gitlab"):
        result = repo.mem("lint", "--format", form)
        assert (result.code, value[4:] in result.out + result.err) == (1, False)


@pytest.mark.parametrize(
    "text",
    [
        'Set `api_key: "env:BILLING_KEY:REDACTED"` locally.',
        'Pinned at rev = "7d41b09ce5a2f8836e1c4d97a0b35f62c8e9147a".',
        "API_KEY=<your-key> TOKEN=${GH_TOKEN} secret: {{ vault.key }} password=changeme",
        "password: required. The token: expires after 900 seconds.",
        "api_key = os.environ['KEY']; token = settings.oauth2_token; secret: STRIPE_SECRET_V2",
        "postgres://user:password@localhost/db and redis://:$REDIS_PASSWORD@cache",
        "postgres://postgres:postgres@localhost:5432/db, ssh://git@example.com:22/a.git",
        "AKIAIOSFODNN7EXAMPLE and ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
        "Files start with -----BEGIN PRIVATE KEY----- and a long line.",
        "The task-runner-configuration-for-every-environment-page is long.",
        "Resolve this:\n\n```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n```",
        "Title\n=======\n\nUse `/home/user/app`, on the last week of a month, `yesterday`.",
    ],
)
def test_harmless_text_passes(repo, text):
    assert repo.write(kb({"a.md": text + "\n"})).lint() == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A\n\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n", "3:1 conflict-marker"),
        ("---\n<<<<<<< HEAD\na: 1\n=======\na: 2\n>>>>>>> b\n---\n", "2:1 conflict-marker"),
        ("A\n\n```py\n" + "x = 1\n" * 61 + "```\n", "3:1 code-dump"),
        ("See `/Users/kim/shop/a.py` and /Users/kim/b.py\n", "1:6 host-path"),
        ("In `C:\\Users\\kim\\shop`\n", "1:5 host-path"),
        ("We moved last week.\n", "1:10 relative-date"),
    ],
)
def test_what_the_format_keeps_out(repo, text, expected):
    assert repo.write(kb({"a.md": text})).lint() == [f"MEM/a.md:{expected}"]


@pytest.mark.parametrize(
    ("text", "severity"),
    [
        ("redis://:{}@localhost:6379", "warning"),
        ("postgres://shop:{}@db.example.com/shop", "warning"),
        ("Set one, e.g. `password: {}`.", "warning"),
        ("For example:\n\n```\nDB_PASSWORD={}\n```", "warning"),
        ("rediss://alice:qwerty123@192.168.1.10:6380", "warning"),
        ("https://public:koala@proxy.corp.dev/simple", "warning"),
        ("credential: {}/20260302/eu-west-1/s3/aws4_request", "warning"),
        ("postgres://shop:{}@localhost.shop.io/shop", "error"),
        ("Copy .env.example and set `password: {}`.", "error"),
        ("For example, `token: {}`.", "error"),
    ],
)
def test_an_example_password_is_only_a_warning(repo, text, severity):
    repo.commit(kb({"a.md": text.format(RANDOM)}))
    findings = repo.findings("--select", "secret")
    assert [finding["severity"] for finding in findings] == [severity]


PRIVATE_KEY = "-----BEGIN PRIVATE" + f" KEY-----\n{RANDOM * 2}\n-----END PRIVATE KEY-----"


@pytest.mark.parametrize(
    ("path", "code", "severity"),
    [
        ("docs/config.md", f"SECRET_KEY={RANDOM}", "warning"),
        ("tls/README.md", PRIVATE_KEY, "warning"),
        ("docs/config.md", f"TOKEN=ghp_{RANDOM * 2}", "error"),
        ("notes/deploy.md", f"SECRET_KEY={RANDOM}", "warning"),
        ("notes/deploy.md", "password=Tr0ub4" + "dor&3", "warning"),
        ("notes/deploy.md", "TOKEN=ghp_" + "1234567890abcdefghij" * 2, "warning"),
        ("notes/deploy.md", f"postgres://shop:{RANDOM}@db/shop", "warning"),
        ("notes/deploy.md", "postgres://shop:StrongPass" + "99@db.shop.io/shop", "warning"),
        ("notes/deploy.md", f"postgres://shop:{RANDOM}@10.0.0.5/shop", "error"),
        ("MEM/deploy.md", f"SECRET_KEY={RANDOM}", "error"),
        ("MEM/deploy.md", PRIVATE_KEY, "error"),
    ],
)
def test_outside_a_knowledge_base_only_a_sure_secret_is_an_error(repo, path, code, severity):
    repo.write(kb({}))
    repo.commit({"mkdocs.yml": "site_name: Shop\n", path: f"# Keys\n\n```\n{code}\n```\n"})
    findings = repo.findings("--repo", "--select", "secret")
    assert [finding["severity"] for finding in findings] == [severity]
