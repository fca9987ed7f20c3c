"""What the specification says about commands, and the registry does not."""

import re

from registry import Command, Parameter

# GL 4.6 compatibility §10.7.5. These also leave saved-up vertices where they are.
_BETWEEN_BEGIN_AND_END = re.compile(
    r"Vertex|Color|SecondaryColor|Normal|(Multi)?TexCoord|FogCoord|Index|EdgeFlag|VertexAttrib(L?|s\dhvNV)|Material[fi]v?"
    r"|VertexAttribL1ui64v?ARB|ArrayElement|Eval(Coord|Point)\w+|CallLists?|End|PrimitiveRestartNV"
)

# Looking at the floating-point mode takes as long as one of these, and it cannot matter to them.
_DOES_NO_ARITHMETIC = re.compile(
    r"Vertex|Color|Normal|(Multi)?TexCoord|VertexAttrib|(Program)?Uniform|UseProgram|ActiveTexture|Bind.*|(En|Dis)able.*"
    r"|.*Pointer|(Named)?Buffer(Sub)?Data|(Unm|M)ap(Named)?Buffer.*|(Gen|Delete)(Buffers|VertexArrays)|GetError"
    r"|(Blend|Depth|Stencil)(Func|Mask|Op|Equation).*|ColorMask|CullFace|Scissor|MatrixMode|(Push|Pop)Matrix"
)

# Saved-up vertices and bitmaps neither depend on these nor show in them, so one batch may go on across them.
_LEAVES_BATCH_OPEN = re.compile(
    r"Begin|Bitmap|RasterPos|WindowPos|PixelStore[fi]|(Push|Pop)ClientAttrib|ListBase|MatrixMode|PushMatrix"
    r"|Get(Boolean|Integer|Float|Double)v|IsEnabled"
)

# These go through gl_issue_pixel_command, which compiles them into a list before it tests the gate.
_TAKES_PIXELS = re.compile(r"DrawPixels|(Compressed)?Tex(Sub)?Image\dD")

# GL 4.6 compatibility §21.4.1, and the later commands of the same kinds.
_NEVER_LISTED = re.compile(
    r"(Get|Gen|Create|Delete|Invalidate|Discard|Debug|Object|Label|Readn?Pixels|PixelStore|Client|Attach|Detach).*"
    r"|Imaging|NewList|EndList|(Feedback|Select)Buffer|Flush|Finish|(Push|Pop)(Client|DebugGroup).*"
    r"|.*Pointer.*|InterleavedArrays|PrimitiveRestartIndex.*|(Unl|L)ockArrays.*|.*ClientState.*"
    r"|.*Vertex(Array|AttribArray|Buffer|Binding|AttribBinding|Attrib[IL]?Format).*"
    r"|.*Tex(ture)?(Buffer|Storage|View).*|BindBuffer.*|.*Buffer(Sub)?Data.*|.*Buffer(Storage|Range).*"
    r"|.*(Framebuffer|Renderbuffer).*|MemoryBarrier.*|TransformFeedback(Varyings|Buffer).*|ActiveVaryingNV"
    r"|BindProgramPipeline|Bind(Attrib|FragData)Location.*|(Compile|Specialize|Release)Shader.*|Shader(Source|Binary)"
    r"|(Link|Validate)Program.*|ProgramBinary|MaxShaderCompiler.*|.*NamedString.*|Bind(Textures|Samplers|ImageTextures)"
    r"|Make(Texture|Image)Handle.*"
)

# A list holds the vertices or pixels that these would read when it was compiled, which takes a gl_save_ function.
_DEREFERENCES = re.compile(r"(Multi|MultiMode)?Draw(Arrays|Elements|Range).*|ArrayElement|PolygonStipple|Bitmap")

# GL 4.6 §2.3.2: these still answer once the context has been reset.
_OUTLIVES_RESET = re.compile(r"GetError|GetGraphicsResetStatus|GetSynciv|ClientWaitSync|GetQueryObject\w+v")

_LENGTHS = {
    "VertexAttribL1ui64vARB": "1",
    "ViewportArrayv": "count*4",
    "ScissorArrayv": "count*4",
    "DepthRangeArrayv": "count*2",
    "DepthRangeArrayfvOES": "count*2",
    "FramebufferDrawBuffersEXT": "n",
} | {f"VertexAttribs{size}hvNV": f"n*{size}" for size in range(1, 5)}


def is_listed(body: Command) -> bool:
    return body.result == "void" and not _NEVER_LISTED.fullmatch(body.name)


def gates(body: Command) -> list[str]:
    """The gl_gate bits that apply to a body however it is reached."""
    lost = [] if _OUTLIVES_RESET.fullmatch(body.name) else ["LOST"]
    if _BETWEEN_BEGIN_AND_END.fullmatch(body.name) or _TAKES_PIXELS.fullmatch(body.name):
        return lost
    return [*lost, "BEGIN"] if _LEAVES_BATCH_OPEN.fullmatch(body.name) else [*lost, "BEGIN", "BATCH"]


def needs_default_fp_mode(body: Command) -> bool:
    return not _DOES_NO_ARITHMETIC.fullmatch(body.name)


def converts_to_float(command: Command, body: Command) -> bool:
    """Whether the entry point itself has rounding to do, on the way to the body."""
    takes_floats = any(parameter.type == "gl_vec4" for parameter in body.parameters)
    return takes_floats and "GLfloat" not in command.parameters[-1].type


def _pointed_bytes(body: Command, pointer: Parameter) -> str | None:
    names = [parameter.name for parameter in body.parameters]
    length = _LENGTHS.get(body.name, pointer.length)
    if length.startswith("gl_"):
        return length
    if "void" in pointer.type or not pointer.type.startswith("const") or pointer.type.count("*") > 1:
        return None
    if length.isdigit():
        count = length
    elif match := re.fullmatch(r"(\w+)(\*\d+)?", length):
        count = f"(size_t)UTIL_MAX({match[1]}, 0){match[2] or ''}"
    elif selector := next((name for name in ("pname", "buffer") if name in names), None):
        count = f"gl_parameter_count({selector})"
    else:
        return None
    return f"{count} * sizeof *{pointer.name}"


def recorded_data(body: Command) -> tuple[str, str] | None:
    """The pointer that a display list must copy from and how many bytes, as C; None if the arguments do not tell."""
    pointers = [parameter for parameter in body.parameters if parameter.is_pointer]
    if _DEREFERENCES.fullmatch(body.name) or len(pointers) > 1:
        return None
    if not pointers:
        return "NULL", "0"
    size = _pointed_bytes(body, pointers[0])
    return (pointers[0].name, size) if size else None
