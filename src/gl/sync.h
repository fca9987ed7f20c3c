/* gl/sync.h: sync objects. A GLsync is a name in disguise, so a stale or wild one is refused and never followed. */
#pragma once

#include "gl/object.h"

gl_object *gl_find_sync(gl_call *call, const void *handle); /* or GL_INVALID_VALUE and NULL */
