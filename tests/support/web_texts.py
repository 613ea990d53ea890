"""Texts for the web page's tests. The toy model puts them in alphabetical order."""

import base64
import time

SENTENCES = [
    "Ada found a kitten on the quay.",
    "Before long it had a name.",
    "Cats, she said, were no trouble.",
    "Dinner was stolen that night.",
    "Even so it stayed with her.",
    "For twenty years it slept by the stove.",
]
SHUFFLE = [3, 0, 5, 1, 4, 2]
SHUFFLED = [SENTENCES[i] for i in SHUFFLE]
ORDER = [SHUFFLE.index(i) for i in range(len(SHUFFLE))]


def lines(sentences):
    return "".join(f"{sentence}\n" for sentence in sentences)


def upload(files, **options):
    encoded = [{"name": n, "base64": base64.b64encode(data).decode()} for n, data in files.items()]
    return {"files": encoded, **options}


def awaited(client, started):
    """The work that a POST to /works began, once it is ready or has failed."""
    assert started.status_code == 202, started.text
    while True:
        work = client.get(f"/works/{started.json()['id']}").json()
        if work["stage"] in ("ready", "failed"):
            return work
        time.sleep(0.005)


def work_of(client, body):
    return awaited(client, client.post("/works", json=body))


def reopened(client, saved):
    headers = {"content-type": "application/zip"}
    return awaited(client, client.post("/works", content=saved, headers=headers))


def solve(client, work, *corrections):
    listed = [dict(zip(("kind", "a", "b"), each, strict=False)) for each in corrections]
    return client.post(f"/works/{work['id']}/solve", json={"corrections": listed})


def download(client, work, format, result=None):
    return client.post(f"/works/{work['id']}/download", json={"format": format, "result": result})
