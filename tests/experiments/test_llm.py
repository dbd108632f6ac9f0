"""The agent `llm`, against a server on loopback that says what follows `say: `."""

import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import env
from agents.llm import PROMPT
from experiments import records

pytest.importorskip("openai")

KEY = "sk-a-secret-of-the-test"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.seen.append((self.path, self.headers["Authorization"]))
        status, reply = server.trouble(len(server.answered)) or (200, None)
        if reply is None:
            server.answered.append(body)
            word = body["messages"][-1]["content"].rpartition("say: ")[2]
            usage = {"prompt_tokens": 7, "completion_tokens": 2}
            reply = {"choices": [{"message": {"content": f" {word}\n"}}], "usage": usage}
        self.send_response(status)
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.answered, server.trouble = [], [], lambda answered: None
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        server.run = f"curriculum --agent llm --model small --base-url {server.url} --tasks micro7.2"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_the_model_sees_the_prompt_and_a_bounded_history_and_its_tokens_are_counted(call, server):
    assert call(f"{server.run} --history 2 --max-questions 5 --out run").code == 0
    record = records.read("run")
    *_, before, last, newest = record.turns()
    assert set(server.seen) == {("/v1/chat/completions", f"Bearer {KEY}")}
    assert [each["content"] for each in server.answered[-1]["messages"]] == [
        PROMPT,
        f"Question: {before['question']}",
        before["answer"],
        f"Reward: 1\nFeedback: {before['feedback']}\nQuestion: {last['question']}",
        last["answer"],
        f"Reward: 1\nFeedback: {last['feedback']}\nQuestion: {newest['question']}",
    ]
    assert record.result["track"] == "turns"
    assert record.result["tokens"] == {
        "requests": 5,
        "prompt_tokens": 35,
        "completion_tokens": 10,
        "total_tokens": 45,
    }
    assert not any(name in PROMPT for name in env.task_names())


def test_the_prompt_and_the_options_can_be_replaced(call, server):
    call(f"{server.run} --max-questions 1 --seed 3 --temperature None --max-tokens None --prompt", "Play.")
    (body,) = server.answered
    assert body.pop("messages")[0] == {"role": "system", "content": "Play."}
    assert body == {"model": "small", "seed": 3}


def test_rate_limits_and_passing_errors_are_retried(call, server):
    troubles = [(429, {}), (503, {}), None, (500, {}), None]
    server.trouble = lambda answered: troubles.pop(0)
    assert call(f"{server.run} --max-questions 2 --out run").code == 0
    assert (troubles, records.read("run").result["tasks"][0]["right"]) == ([], 2)


@pytest.mark.parametrize("answered_before", [3, 6], ids=["in a probe", "in a lesson"])
def test_a_server_that_stays_down_ends_the_run_and_nothing_is_asked_twice(
    call, server, here, answered_before
):
    run = f"{server.run} --max-questions 6 --probe --probe-questions 4 --out"
    call(run, "whole")
    wanted, server.answered = server.answered, []
    server.trouble = lambda answered: answered == answered_before and (503, {"error": f"down for {KEY}"})
    failed = call(run, "parts")
    assert failed.refused("down for OPENAI_API_KEY", code=1)
    assert "503" in records.read("parts").result["error"]
    with open("parts/replies.jsonl", "a") as file:
        file.write('{"request": "torn off')
    server.trouble = lambda answered: None
    assert call("curriculum --resume parts").code == 0
    assert server.answered == wanted
    assert records.read("parts").result == records.read("whole").result
    assert KEY not in failed.out
    assert not [path for path in here.glob("*/*") if KEY.encode() in path.read_bytes()]


def test_a_run_goes_on_at_another_address_and_the_key_follows_no_saved_one(call, server, monkeypatch):
    call(f"{server.run} --max-questions 2 --out run")
    shutil.copytree("run", "copy")
    assert call(f"curriculum --resume run --max-questions 3 --base-url {server.url}/other").code == 0
    assert [path for path, _ in server.seen] == ["/v1/chat/completions"] * 2 + ["/v1/other/chat/completions"]
    assert call("curriculum --resume run --model large").refused("--model is 'small'")
    monkeypatch.setattr("experiments.runs.endpoint.LOOPBACK", ())
    assert call("curriculum --resume copy --max-questions 3").refused("give --base-url again")
    assert call("curriculum --agent-from copy").refused("give --base-url again")


def test_a_reply_that_is_no_completion_is_named(call, server):
    server.trouble = lambda answered: (200, {"choices": []})
    assert call(server.run).refused("no chat completion", code=1)


def test_a_sweep_and_an_exam_take_the_agent(call, server):
    flags = f"--model small --base-url {server.url} --max-questions 2"
    assert "llm history=1 (whole turns)" in call(f"sweep --agents llm --seeds 0 --history 0 1 {flags}").out
    assert call(f"exam --agent llm --no-school {flags}").code == 0
    assert len(server.answered) == 6


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--model small", "needs --model NAME and --base-url URL"),
        ("--base-url URL", "needs --model NAME and --base-url URL"),
        ("--model small --base-url URL?key=secret", "no password or query"),
        ("--model small --base-url 127.0.0.1/v1", "must be like"),
    ],
)
def test_there_is_no_default_address_or_model(call, server, here, monkeypatch, flags, cause):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    assert call(f"curriculum --agent llm --out run {flags.replace('URL', server.url)}").refused(cause)
    assert not (server.seen or (here / "run").exists())
