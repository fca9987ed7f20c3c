"""Every command of a version or an extension that the driver advertises has a body that does something."""

import os
import re
import unittest
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[2]
GENERATED = Path(os.environ["SMALTI_BUILD"]) / "generated/gl"
REGISTRIES = ["/usr/share/khronos-api/gl.xml", ROOT / "src/gl/generator/supplement.xml"]
APIS = {"COMPATIBILITY": ("gl", "compatibility"), "CORE": ("gl", "core"), "ES": ("gles2", "common")}
GROUPS = {"ALL": set(APIS), "DESKTOP": {"COMPATIBILITY", "CORE"}}
# Two orderings that always hold, a hint, and a status that cannot change.
NOTHING_TO_DO = {"BlendBarrier", "FramebufferFetchBarrierEXT", "ReleaseShaderCompiler", "GetGraphicsResetStatus"}
# The registry lists these under extensions that we have, but they come only with another that we lack.
DEPEND_ON_OTHERS = re.compile(
    r"glDepthRange\w+NV|gl\w+LocalParameters?I\w+|gl\w*Tex(ture)?RenderbufferEXT|\w+CoverageEXT|\w+PageCommitmentEXT"
    r"|glVertexWeight\w+"
)


def entry_points():
    """The APIs in which each entry point runs its body."""
    found = re.findall(r" entry_(\w+)\(.*\n.*traits = (.*);", (GENERATED / "entry_points.c").read_text())
    return {f"gl{name}": APIS.keys() - set(re.findall(r"GL_GATE_(\w+)", traits)) for name, traits in found}


def advertised(api):
    rows = re.findall(r"X\((\w+), (\w+)\)", (ROOT / "src/gl/extensions.h").read_text())
    return {f"GL_{name}" for name, group in rows if api in GROUPS.get(group, {group})}


def commands(element, tag, api):
    name, profile = APIS[api]
    blocks = [each for each in element.iterfind(tag) if each.get("api", name) == name]
    blocks = [each for each in blocks if each.get("profile", profile) == profile]
    return {command.attrib["name"] for each in blocks for command in each.iterfind("command")}


def promised(roots, api):
    extensions, names, removed = advertised(api), set(), set()
    for root in roots:
        for version in root.iterfind(f"feature[@api='{APIS[api][0]}']"):
            removed = (removed | commands(version, "remove", api)) - commands(version, "require", api)
            names |= commands(version, "require", api)
        for extension in root.iterfind("extensions/extension"):
            if extension.attrib["name"] in extensions:
                names |= commands(extension, "require", api)
    aliases = [(each.findtext("proto/name"), each.find("alias")) for root in roots for each in root.iter("command")]
    removed |= {name for name, alias in aliases if alias is not None and alias.attrib["name"] in removed}
    return {name for name in names - removed if not DEPEND_ON_OTHERS.fullmatch(name)}


class EntryPoints(unittest.TestCase):
    def test_every_advertised_command_has_a_body(self):
        roots = [ElementTree.parse(path).getroot() for path in REGISTRIES]
        present = entry_points()
        for api in APIS:
            with self.subTest(api):
                names = promised(roots, api)
                self.assertGreater(len(names), 350)
                self.assertEqual(" ".join(sorted(name for name in names if api not in present.get(name, ()))), "")

    def test_no_body_is_empty(self):
        sources = "".join(path.read_text() for path in (ROOT / "src/gl").rglob("*.c"))
        empty = re.findall(r"\bgl_api_(\w+)\([^;{]*{\s*(?:/\*.*\*/\s*)?(?:return \w*;\s*)?}", sources)
        self.assertIn("BlendBarrier", empty)
        self.assertEqual(set(empty) - NOTHING_TO_DO, set())
