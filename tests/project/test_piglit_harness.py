import signal
import tempfile
import unittest
from pathlib import Path

from harness.piglit import catalogue, expectations, runner


def shader_test(name, api="compat", shader_version=1.1, extensions=()):
    command = ("bin/shader_runner", name)
    return catalogue.Test(name, "quick_shader", command, False, False, api, 0, shader_version, extensions)


def result(word):
    return f'PIGLIT: {{"result": "{word}" }}\n'


def subtest(word):
    return f'PIGLIT: {{"subtest": {{"some name" : "{word}"}}}}\n'


class ScriptedRunner(runner.Runner):
    """A test's name says what it does; "victim" fails only in company."""

    def _execute(self, test, command):
        names = [word for word in command[1:] if not word.startswith("-")]
        output = ""
        for name in names:
            if name == "crash":
                return -signal.SIGSEGV, output, 0
            word = name if name != "victim" else "fail" if len(names) > 1 else "pass"
            output += subtest(word) if len(names) > 1 else result(word)
        return 0, output, 0


class Harness(unittest.TestCase):
    def test_the_verdict_is_the_worst_news(self):
        cases = [
            (0, result("pass"), "pass"),
            (0, result("skip"), "skip"),
            (0, subtest("skip") + subtest("pass") + result("pass"), "pass"),
            (0, subtest("fail") + result("pass"), "fail"),
            (0, "", "fail"),
            (1, result("pass"), "fail"),
            (-signal.SIGSEGV, result("pass"), "crash"),
            (-signal.SIGXCPU, "", "timeout"),
        ]
        for status, output, expected in cases:
            self.assertEqual(runner.verdict(status, output), expected, output)

    def test_a_batch_blames_only_the_guilty(self):
        tests = [shader_test(name) for name in ["pass", "victim", "crash", "skip", "fail", "pass"]]
        outcomes = ScriptedRunner({}, None, 1).run_batch(tests)
        self.assertEqual([outcome.result for outcome in outcomes], ["pass", "pass", "crash", "skip", "fail", "pass"])

    def test_only_what_no_profile_offers_is_ruled_out(self):
        driver = {
            "compat": catalogue.Capabilities("", 2.1, 1.2, frozenset({"old"})),
            "core": catalogue.Capabilities("", 3.3, 3.3, frozenset({"new"})),
        }
        self.assertTrue(catalogue.can_run(shader_test("a", "core", 1.2, ("old",)), driver))
        self.assertFalse(catalogue.can_run(shader_test("a", "core", 3.3, ("old",)), driver))
        self.assertFalse(catalogue.can_run(shader_test("a", "core", 4.0), driver))

    def test_an_expected_failure_needs_a_reason(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "expected.txt")
            path.write_bytes(b"\xef\xbb\xbf# head\r\n\r\npass a b#1\r\nfail c d  # we lack it # really\r\n")
            self.assertEqual(expectations.read(path), {"a b#1": "pass", "c d": "fail"})
            for line in "fail c d", "skip c #", "pass", "passes a":
                path.write_text(f"pass a\n{line}\n")
                self.assertRaisesRegex(SystemExit, "expected.txt:2: ", expectations.read, path)
