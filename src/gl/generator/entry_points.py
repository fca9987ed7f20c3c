"""Writes the entry points. Each tests the context's gate (see gl/call.h) and calls its body; all that is rare happens
in one function per body, which also compiles the call into a display list."""

import families
import traits
from families import Forwarding
from registry import Command, Registry

_FP_GUARD = "    UTIL_USE_DEFAULT_FP_MODE;"


def signature(prefix: str, body: Command, result: str | None = None, first: str = "gl_call *call") -> str:
    parameters = ", ".join([first, *map(str, body.parameters)])
    return f"{result or body.result} {prefix}{body.name}({parameters})"


def _invoke(function: str, *arguments: str) -> str:
    return f"{function}({', '.join(arguments)})"


def _names(command: Command) -> list[str]:
    return [parameter.name for parameter in command.parameters]


def _mask(gates: list[str]) -> str:
    return " | ".join(f"GL_GATE_{name}" for name in gates) or "0"


def _leave_with(command: Command, call: str) -> str:
    return f"{{ {call}; return; }}" if command.result == "void" else f"return {call};"


def _recorder(body: Command, pointer: str, size: str) -> list[str]:
    values = [parameter for parameter in body.parameters if parameter.name != pointer]
    members = "".join(f"{parameter}; " for parameter in values) or "char none; "
    replayed = ["data" if name == pointer else f"saved->{name}" for name in _names(body)]
    initial = ", ".join(parameter.name for parameter in values) or "0"
    return [
        f"typedef struct {{ {members}}} arguments_{body.name};",
        f"static void replay_{body.name}(gl_call *call, const void *arguments, const void *data) {{",
        f"    const arguments_{body.name} *saved __attribute__((unused)) = arguments;",
        f"    if (gl_admit(call, {_mask(traits.gates(body))}))",
        f"        {_invoke('gl_api_' + body.name, 'call', *replayed)};",
        "}",
        f"{signature('gl_record_', body)} {{",
        f"    arguments_{body.name} saved = {{{initial}}};",
        f"    gl_list_record(call, replay_{body.name}, &saved, sizeof saved, {pointer}, {size});",
        "}",
    ]


def _gated(body: Command, saver: str | None) -> list[str]:
    refuse = "return;" if body.result == "void" else "return 0;"
    header = signature("gated_", body, first="gl_call *call, uint32_t traits")
    lines = [f"__attribute__((cold, noinline)) static {header} {{", f"    if (!gl_is_available(call, traits)) {refuse}"]
    if saver:
        lines += [
            "    if (call->ctx->gate & GL_GATE_LIST) {",
            f"        {_invoke(saver, 'call', *_names(body))};",
            "        if (!gl_list_also_executes(call->ctx)) return;",
            "    }",
        ]
    run = _invoke(f"gl_api_{body.name}", "call", *_names(body))
    return [*lines, f"    if (!gl_admit(call, traits)) {refuse}", f"    {_leave_with(body, run)}", "}"]


def _passing(body: Command) -> list[str]:
    """Takes a call through the gate. Unless it is short enough to be inlined, it sees to the floating-point mode."""
    guards = traits.needs_default_fp_mode(body)
    gated = _invoke(f"gated_{body.name}", "call", "traits", *_names(body))
    header = signature("pass_", body, first="gl_call *call, uint32_t traits")
    return [
        f"{'static' if guards else 'UTIL_INLINE'} {header} {{",
        *([_FP_GUARD] if guards else []),
        f"    if (gl_is_gated(call, traits)) {_leave_with(body, gated)}",
        f"    {_leave_with(body, _invoke(f'gl_api_{body.name}', 'call', *_names(body)))}",
        "}",
    ]


def _entry_point(command: Command, body: Command, forwarding: Forwarding, gates: list[str]) -> list[str]:
    absent = [api for api in ("COMPATIBILITY", "CORE", "ES") if api not in command.apis]
    passing = _invoke(f"pass_{body.name}", "&call", "traits", *forwarding.arguments)
    return [
        f"static {command.result} entry_{command.name}({', '.join(map(str, command.parameters)) or 'void'}) {{",
        f"    const uint32_t traits = {_mask(absent + gates)};",
        f'    gl_call call = {{gl_current_context, "gl{command.name}"}};',
        *([_FP_GUARD] if traits.converts_to_float(command, body) else []),
        *(f"    {statement}" for statement in forwarding.set_up),
        f"    {_leave_with(command, passing)}",
        "}",
    ]


def _directory(names: list[str]) -> list[str]:
    """A switch, since a table of addresses and its relocations would be three times as large."""
    rows = [f'(gl_entry_point){{"gl{name}", (void (*)(void))entry_{name}}}' for name in names]
    return [
        "gl_entry_point gl_entry_point_at(size_t index) {",
        "    switch (index) {",
        *(f"    case {index}: return {row};" for index, row in enumerate(rows)),
        "    default: __builtin_unreachable();",
        "    }",
        "}",
        f"const size_t gl_entry_point_count = {len(rows)};",
    ]


def _find_forwarding(command: Command, written: set[str]) -> Forwarding | None:
    if forwarding := families.forward(command):
        return forwarding if forwarding.body in written else None
    for name in (command.name, command.alias_of):
        if name is not None and name in written:
            return Forwarding(name, _names(command))
    return None


def emit(registry: Registry, written: set[str], saved: set[str]) -> tuple[list[str], list[str]]:
    """The lines of C, and the bodies that belong in display lists but have no way to get there."""
    bodies = families.bodies(registry)
    commands = [registry.commands[name] for name in sorted(registry.commands) if registry.commands[name].apis]
    reached = [(command, found) for command in commands if (found := _find_forwarding(command, written))]
    lines = ['#include "gl/dispatch.h"']
    unsaved = []
    gates: dict[str, list[str]] = {}
    for name in sorted({forwarding.body for _, forwarding in reached}):
        body = bodies[name]
        saver = None
        if traits.is_listed(body) and (data := traits.recorded_data(body)):
            lines += _recorder(body, *data)
            saver = f"gl_record_{name}"
        if name in saved:
            saver = f"gl_save_{name}"
        if traits.is_listed(body) and not saver:
            unsaved.append(name)
        gates[name] = traits.gates(body) + (["LIST"] if saver else [])
        lines += _gated(body, saver) + _passing(body)

    for command, forwarding in reached:
        lines += _entry_point(command, bodies[forwarding.body], forwarding, gates[forwarding.body])
    return lines + _directory([command.name for command, _ in reached]), unsaved
