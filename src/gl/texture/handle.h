/* gl/texture/handle.h: what the rest of the API must do for bindless handles. */
#pragma once

#include "gl/texture/texture.h"

/* Fails if there are `handles`, which fix all about a texture or sampler but its texels. */
bool gl_validate_no_handles(gl_call *call, const gl_handle_list *handles);

/* Call when the name of the texture or sampler that has these is deleted. Each lasts for as long as it is resident
 * anywhere, and deleting a texture ends that in this context. */
void gl_orphan_handles(gl_context *ctx, gl_handle_list *handles);

void gl_release_resident_handles(gl_context *ctx);
