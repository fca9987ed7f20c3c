import json
import re
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from test_command import BUILD, smalti
from test_support_page import SANITIZED

SUBJECT = BUILD / "bin/test_subject"


def findings(done):
    return re.findall(r"^smalti: ([a-z-]+): ", done.stderr, re.MULTILINE)


def profile(*program):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "trace.json")
        done = smalti("run", "--profile", path, *program)
        return done, json.loads(path.read_bytes())["traceEvents"]


class Check(unittest.TestCase):
    def test_faults_fail_a_program_that_succeeds(self):
        self.assertEqual(smalti("run", SUBJECT, "faulty").returncode, 0)
        done = smalti("run", "--check", SUBJECT, "faulty")
        self.assertEqual((done.returncode, findings(done)), (1, ["nan", "gl-error"]))
        self.assertIn("found 2 faults", done.stderr)

    def test_a_correct_program_is_left_in_peace(self):
        done = smalti("run", "--check", SUBJECT, "labelled")
        self.assertEqual(done.returncode, 0)
        self.assertNotIn("smalti", done.stderr)

    @unittest.skipIf(SANITIZED, "there are too many scenes")
    def test_the_examples_and_the_benchmarks_scenes_have_no_faults_and_keep_their_bits(self):
        program = BUILD / "bin/bench_scenes"
        listing = [line.split() for line in smalti("run", program).stdout.splitlines()]
        for scene in [name for name, kind, *_ in listing if kind != "scaling"]:
            plain, checked = (
                subprocess.run([BUILD / "bin/smalti", "run", option, program, scene, "miniature"], capture_output=True)
                for option in ("--", "--check")
            )
            self.assertEqual((checked.returncode, checked.stderr), (0, b""), scene)
            self.assertTrue(plain.stdout and checked.stdout == plain.stdout, scene)

    def test_children_are_heard_once_whatever_becomes_of_their_output(self):
        done = smalti("run", "--check", SUBJECT, "forking")
        self.assertEqual((done.returncode, findings(done)), (1, ["nan"]))
        done = smalti("run", "--check", "sh", "-c", '"$0" faulty 2>/dev/null; "$0" faulty; exit 0', SUBJECT)
        self.assertEqual((done.returncode, findings(done)), (1, ["nan", "gl-error"]))

    def test_kinds_can_be_ignored(self):
        self.assertEqual(findings(smalti("run", "--check", "--ignore", "nan", SUBJECT, "faulty")), ["gl-error"])
        self.assertEqual(smalti("run", "--check", "--ignore=nan,gl-error", SUBJECT, "faulty").returncode, 0)
        done = smalti("run", "--check", "--ignore", "all", "true")
        self.assertEqual(done.returncode, 2)
        self.assertIn("feedback-loop", done.stderr)

    def test_the_programs_own_failure_comes_first(self):
        self.assertEqual(smalti("run", "--check", "sh", "-c", '"$0" faulty; exit 42', SUBJECT).returncode, 42)
        self.assertEqual(smalti("run", "--check", "sh", "-c", "kill -TERM $$").returncode, -signal.SIGTERM)
        self.assertEqual(smalti("run", "--check", "no-such-program").returncode, 127)

    def test_a_signal_is_passed_on(self):
        script = 'trap "exit 7" TERM; echo ready; while sleep 0.05; do :; done'
        command = [BUILD / "bin/smalti", "run", "--check", "sh", "-c", script]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as running:
            running.stdout.readline()
            running.terminate()
            self.assertEqual(running.wait(), 7)


class Profile(unittest.TestCase):
    def test_labels_stay_text_in_the_trace(self):
        done, events = profile(SUBJECT, "labelled")
        self.assertEqual(done.returncode, 0)
        draws = [event["name"] for event in events if event["cat"] == "draw"]
        quad = 'glDrawArrays of 4 vertices with program 1 "first", in ""},{\\ %s\\x0a\\xffé"'
        self.assertEqual(draws, [quad, quad, "glDispatchCompute of 2x1x1 groups with program 4"])

    def test_events_on_a_thread_nest(self):
        events = profile(SUBJECT, "labelled")[1]
        spans = [(e["tid"], round(e["ts"] * 1000), round((e["ts"] + e["dur"]) * 1000)) for e in events]
        crossing = [(a, b) for a in spans for b in spans if a[0] == b[0] and a[1] < b[1] < a[2] < b[2]]
        self.assertEqual(crossing, [])
        self.assertEqual({event["ph"] for event in events}, {"X"})

    def test_each_table_has_the_costliest_first(self):
        tables = profile(SUBJECT, "labelled")[0].stderr.split("\n\n")[-3:]
        rows = ["framebuffer 0 of 128x128", "2  glDrawArrays", '2  fragment shader of program 1 "first"']
        for table, row in zip(tables, rows, strict=True):
            self.assertIn(row, table)
            times = [float(line.split()[0]) for line in table.splitlines()[1:]]
            self.assertEqual(times, sorted(times, reverse=True))

    def test_a_program_that_draws_nothing_gives_an_empty_trace(self):
        self.assertEqual(profile("true")[1], [])

    def test_a_file_that_cannot_be_written_is_refused_first(self):
        done = smalti("run", "--profile", BUILD / "no/such/folder", "echo", "ran")
        self.assertEqual((done.returncode, done.stdout), (125, ""))

    def test_kernels_are_named_for_their_program_and_stage(self):
        done = smalti("run", SUBJECT, "labelled", SMALTI_DEBUG="stats")
        for name in "program-1-vertex:", "program-1-fragment-", "program-4-compute:":
            self.assertIn(name, done.stderr)
