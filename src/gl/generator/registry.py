"""Reads Khronos's registry: the types, enums and commands of GL, and which APIs have each command."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

# Commands that mean the same as another, though the registry does not say so.
_UNLISTED_ALIASES = {
    "BindTransformFeedbackNV": "BindTransformFeedback",
    "DisableClientStateIndexedEXT": "DisableClientStateiEXT",
    "EnableClientStateIndexedEXT": "EnableClientStateiEXT",
    "GetPointerIndexedvEXT": "GetPointeri_vEXT",
    "PrimitiveBoundingBoxARB": "PrimitiveBoundingBox",
    "PrimitiveRestartIndexNV": "PrimitiveRestartIndex",
    "ReadBufferNV": "ReadBuffer",
    "TextureBarrierNV": "TextureBarrier",
}
# Desktop programs use these too.
_SUPPORTED = {"GL_OES_EGL_image": "gl|gles2"}
# The commands of these extensions mean the same as those without the suffix.
_ABSORBED_UNCHANGED = {
    "GL_ARB_robustness",
    "GL_EXT_blend_func_extended",
    "GL_EXT_disjoint_timer_query",
    "GL_EXT_separate_shader_objects",
    "GL_EXT_texture_object",
    "GL_OES_texture_3D",
}


@dataclass(frozen=True)
class Parameter:
    type: str
    name: str
    length: str = ""  # of what a pointer points at, in the registry's own notation

    @property
    def is_pointer(self) -> bool:
        return "*" in self.type

    def __str__(self) -> str:
        return f"{self.type} {self.name}"


@dataclass
class Command:
    name: str  # without "gl"
    result: str
    parameters: list[Parameter]
    alias_of: str | None = None
    apis: set[str] = field(default_factory=set)  # of COMPATIBILITY, CORE and ES


@dataclass(frozen=True)
class Enum:
    name: str
    value: str
    is_bit: bool


@dataclass
class Registry:
    types: list[str] = field(default_factory=list)
    enums: dict[str, Enum] = field(default_factory=dict)
    commands: dict[str, Command] = field(default_factory=dict)


def _declaration(element: Element) -> tuple[str, str]:
    name = element.findtext("name", "")
    text = "".join(element.itertext())
    return text[: text.rindex(name)].strip(), name


def _read_command(element: Element) -> Command:
    result, name = _declaration(element[0])
    parameters = [Parameter(*_declaration(each), each.get("len", "")) for each in element.iterfind("param")]
    alias = element.find("alias")
    return Command(name[2:], result, parameters, None if alias is None else alias.attrib["name"][2:])


def _listed(registry: Registry, block: Element) -> list[Command]:
    return [registry.commands[each.attrib["name"][2:]] for each in block.iterfind("command")]


def _apis_of(block: Element, offered: str) -> set[str]:
    """The APIs that a <require> adds to, in a version or extension that is `offered` for some like "gl|gles2"."""
    names = block.get("api", offered).split("|")
    apis = {"ES"} if "gles2" in names else set()
    if "gl" in names or "glcore" in names:
        apis |= {"COMPATIBILITY"} if block.get("profile") == "compatibility" else {"COMPATIBILITY", "CORE"}
    return apis


def _read_availability(registry: Registry, root: Element) -> None:
    for extension in root.iterfind("extensions/extension"):
        for block in extension.iterfind("require"):
            for command in _listed(registry, block):
                command.apis |= _apis_of(block, _SUPPORTED.get(extension.attrib["name"], extension.attrib["supported"]))
                if extension.attrib["name"] in _ABSORBED_UNCHANGED and command.name[:-3] in registry.commands:
                    command.alias_of = command.name[:-3]
    for version in root.iterfind("feature"):
        for block in version:
            for command in _listed(registry, block):
                if block.tag == "require":
                    command.apis |= _apis_of(block, version.attrib["api"])
                elif version.get("api") == "gl":
                    command.apis.discard("CORE")


def read(paths: list[Path]) -> Registry:
    registry = Registry()
    for path in paths:
        root = ElementTree.parse(path).getroot()
        registry.types += ["".join(each.itertext()) for each in root.iterfind("types/type")]
        for group in root.iterfind("enums"):
            for each in group.iterfind("enum"):
                if each.get("api", "gl") == "gl":
                    value = each.attrib["value"] + each.get("type", "")
                    enum = Enum(each.attrib["name"], value, group.get("type") == "bitmask")
                    registry.enums.setdefault(enum.name, enum)
        for each in root.iterfind("commands/command"):
            command = _read_command(each)
            registry.commands[command.name] = command
        _read_availability(registry, root)
    for name, original in _UNLISTED_ALIASES.items():
        registry.commands[name].alias_of = original
    for command in registry.commands.values():
        if command.alias_of and registry.commands[command.alias_of].apis - {"ES"} == {"COMPATIBILITY"}:
            command.apis.discard("CORE")
    return registry


def vendor_of(name: str) -> str:
    """The suffix of an enum's name, such as "ARB", or "" for a name from the specification itself."""
    suffixes = "ARB KHR EXT OES NVX? AMD ATI APPLE ANGLE SGI[SX]? SUNX? IBM INTEL MESAX? QCOM IMG ARM OML HP PGI"
    suffixes += " INGR OVR DMP FJ VIV WIN 3DFX REND S3 S3TC"
    match = re.search(f"_({'|'.join(suffixes.split())})$", name)
    return match.group(1) if match else ""
