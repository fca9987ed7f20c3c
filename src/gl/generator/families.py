"""Commands that differ only in the type and number of their values reach one body: glColor3ub calls gl_api_Color. So do
those that differ only in how they name a texture: glTextureSubImage2D calls gl_api_TexSubImage2D."""

import re
from dataclasses import dataclass, field

from registry import Command, Parameter, Registry


@dataclass
class Forwarding:
    """How an entry point calls its body."""

    body: str
    arguments: list[str]
    set_up: list[str] = field(default_factory=list)  # statements that come first


_VALUE = Parameter("gl_vec4", "value")
_UNIFORM = [
    Parameter("GLint", "location"),
    Parameter("GLsizei", "count"),
    Parameter("gl_uniform_shape", "shape"),
    Parameter("const void *", "values", "gl_uniform_bytes(shape, count)"),
]
_PLAIN = [
    "Vertex",
    "Color",
    "SecondaryColor",
    "Normal",
    "TexCoord",
    "FogCoord",
    "Index",
    "EdgeFlag",
    "RasterPos",
    "WindowPos",
]
_PARAMETERS = {name: [_VALUE] for name in _PLAIN} | {
    "MultiTexCoord": [Parameter("GLenum", "texture"), _VALUE],
    "VertexAttrib": [Parameter("GLuint", "index"), _VALUE],
    "VertexAttribL": [Parameter("GLuint", "index"), Parameter("const GLdouble *", "value", "4")],
    "Imaging": [],
    "Uniform": _UNIFORM,
    "ProgramUniform": [Parameter("GLuint", "program"), *_UNIFORM],
}

_ATTRIBUTE = re.compile(
    f"(?P<family>{'|'.join(_PLAIN)}|MultiTexCoord|VertexAttrib)"
    r"(?P<form>[ILP]?)(?P<size>\d?)(?P<normalized>N?)(?P<type>u?[bsi]|f|d|h|)(?P<vector>v?)"
    r"(MESA|((?<=h)|(?<=hv))NV)?"
)
_UNIFORM_NAME = re.compile(
    r"(?P<family>(Program)?Uniform)((?P<handle>Handle)|(?P<matrix>Matrix)?(?P<first>\d)(x(?P<second>\d))?)"
    r"(?P<type>f|d|u?i(64)?)(?P<vector>v?)(ARB|EXT)?"
)
_IMAGING = re.compile(
    r"(Getn?|Copy|Reset)?(Color(Sub)?Table|Convolution|Separable|Histogram|Minmax)(Filter)?(\dD)?(Parameter[fi]v?)?"
)
_TEXTURE_NAME = re.compile(
    r"(?!Get\w*SubImage)(?P<verb>Copy|(Getn?)?(Compressed)?)(Tex|Texture|MultiTex)"
    r"(?P<what>(Sub)?Image([123]D(Multisample)?)?|Storage[123]D(Multisample)?|Buffer(Range)?|(Level)?ParameterI?u?[fi]v?)"
    r"(EXT)?|Generate(Texture|MultiTex)?Mipmap(EXT)?"
)
_ALWAYS_NORMALIZED = {"Color", "SecondaryColor", "Normal"}
_LARGEST = {"b": "INT8_MAX", "s": "INT16_MAX", "i": "INT32_MAX"}
_KINDS = {"f": "FLOAT", "d": "DOUBLE", "i": "INT", "ui": "UINT", "i64": "INT64", "ui64": "UINT64"}


def _as_float(value: str, type_code: str, normalized: bool) -> str:
    if type_code == "h":
        return f"gl_half_to_float({value})"
    if not normalized or type_code in "fd":
        return f"(float){value}"
    if type_code.startswith("u"):
        return f"gl_unorm_to_float({value}, U{_LARGEST[type_code[1]]})"
    return f"gl_snorm_to_float({value}, {_LARGEST[type_code]})"


def _forward_attribute(match: re.Match[str], names: list[str]) -> Forwarding:
    family, form, size = match["family"], match["form"], int(match["size"] or 1)
    leading = names[: len(_PARAMETERS[family]) - 1]
    normalized = family in _ALWAYS_NORMALIZED or bool(match["normalized"])
    if form == "P":
        flag = "normalized" if "normalized" in names else str(normalized).lower()
        packed = ("*" if match["vector"] else "") + names[-1]
        unpack = f"if (!call.ctx || !gl_unpack_attribute(&call, type, {flag}, {size}, {packed}, &unpacked)) return;"
        return Forwarding(family, [*leading, "unpacked"], ["gl_vec4 unpacked;", unpack])

    values = [f"{names[-1]}[{i}]" for i in range(size)] if match["vector"] else names[-size:]
    missing = ["0", "0", "0", "1"][size:]
    if form == "L":
        return Forwarding("VertexAttribL", [*leading, f"(const GLdouble[]){{{', '.join(values + missing)}}}"])
    if form == "I":
        components = [f"(int32_t){value}" for value in values] + missing
        return Forwarding(family, [*leading, f"(gl_vec4)(gl_ivec4){{{', '.join(components)}}}"])
    components = [_as_float(value, match["type"], normalized) for value in values] + missing
    return Forwarding(family, [*leading, f"(gl_vec4){{{', '.join(components)}}}"])


def _forward_uniform(match: re.Match[str], command: Command) -> Forwarding:
    names = [parameter.name for parameter in command.parameters]
    leading = names[: names.index("location") + 1]
    columns = match["first"] if match["matrix"] else 1
    rows = match["second"] or match["first"] or 1
    kind = "SAMPLER" if match["handle"] else _KINDS[match["type"]]
    transpose = "transpose != 0" if match["matrix"] else "false"
    shape = f"(gl_uniform_shape){{IR_KIND_{kind}, {columns}, {rows}, {transpose}}}"
    if match["vector"]:
        return Forwarding(match["family"], [*leading, "count", shape, names[-1]])
    values = f"(const {command.parameters[-1].type}[]){{{', '.join(names[len(leading) :])}}}"
    return Forwarding(match["family"], [*leading, "1", shape, values])


def _forward_texture(match: re.Match[str], names: list[str]) -> Forwarding:
    body = f"{match['verb']}Tex{match['what']}" if match["what"] else "GenerateMipmap"
    if "bufSize" in names:
        body = re.sub("^Getn?", "Getn", body)
    if names[0] == "target":
        naming, rest = "GL_NAMING_BOUND, 0, target", names[1:]
    elif names[0] == "texunit":
        naming, rest = "GL_NAMING_UNIT, texunit, target", names[2:]
    elif names[1:2] == ["target"]:
        naming, rest = "GL_NAMING_DIRECT_EXT, texture, target", names[2:]
    else:
        naming, rest = "GL_NAMING_DIRECT, texture", names[1:]
    return Forwarding(body, [f"(gl_texture_naming){{{naming}}}", *rest])


def forward(command: Command) -> Forwarding | None:
    """None unless the command belongs to a family."""
    name = command.alias_of or command.name
    if match := _ATTRIBUTE.fullmatch(name):
        return _forward_attribute(match, [parameter.name for parameter in command.parameters])
    if match := _UNIFORM_NAME.fullmatch(name):
        return _forward_uniform(match, command)
    if match := _TEXTURE_NAME.fullmatch(name):
        return _forward_texture(match, [parameter.name for parameter in command.parameters])
    return Forwarding("Imaging", []) if _IMAGING.fullmatch(name) else None


def bodies(registry: Registry) -> dict[str, Command]:
    """Every body that could be written: one for each family, and one for each command that has none."""
    found = {name: Command(name, "void", parameters) for name, parameters in _PARAMETERS.items()}
    for name, command in registry.commands.items():
        forwarding = forward(command)
        if command.apis and not forwarding:
            found[name] = command
        elif forwarding and forwarding.body == name and name not in found:
            found[name] = Command(name, "void", [Parameter("gl_texture_naming", "naming"), *command.parameters[1:]])
    return found
