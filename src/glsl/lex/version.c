/* `#version` and `#extension`: the two directives that choose the language. */
#include "glsl/lex/preprocessor.h"

static const uint16_t desktop_versions[] = {110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460, 0};
static const uint16_t es_versions[] = {100, 300, 310, 320, 0};

static bool is_listed(const uint16_t *versions, uint64_t version) {
    while (*versions && *versions != version)
        versions++;
    return *versions != 0;
}

static void adopt_language(glsl_preprocessor *pp) {
    glsl_language *language = &pp->c->language;
    /* Desktop shaders have always used rectangle textures without enabling them. */
    language->enabled[glsl_intern(pp->c, "GL_ARB_texture_rectangle")->word->extension - glsl_extensions] =
        !language->es;
    glsl_language_update(language);
    pp->version_known = true;
    glsl_predefine(pp, "__LINE__", GLSL_MACRO_LINE, 1);
    glsl_predefine(pp, "__FILE__", GLSL_MACRO_FILE, 1);
    glsl_predefine(pp, "__VERSION__", GLSL_MACRO_PLAIN, language->version);
    if (language->es)
        glsl_predefine(pp, "GL_ES", GLSL_MACRO_PLAIN, 1);
    else if (language->version >= 150)
        glsl_predefine(pp, language->compatibility ? "GL_compatibility_profile" : "GL_core_profile", GLSL_MACRO_PLAIN,
                       1);
    if (language->has[GLSL_PRECISION])
        glsl_predefine(pp, "GL_FRAGMENT_PRECISION_HIGH", GLSL_MACRO_PLAIN, 1);
}

void glsl_set_default_version(glsl_preprocessor *pp) {
    pp->c->language.es = pp->c->options->es;
    pp->c->language.version = pp->c->options->es ? 100 : 110;
    adopt_language(pp);
}

static void read_profile(glsl_compiler *c, const glsl_token *token) {
    glsl_language *language = &c->language;
    if (glsl_token_is_name(token, "es") && language->version != 100) {
        language->es = true;
        return;
    }
    language->compatibility = glsl_token_is_name(token, "compatibility");
    if (language->version < 150 || (!language->compatibility && !glsl_token_is_name(token, "core")))
        glsl_error(c, token->position, "version %u has no profile `%s`", language->version, token->name->text);
    if (language->compatibility && !c->options->compatibility)
        glsl_error(c, token->position, "this context does not have the compatibility profile");
}

void glsl_set_version(glsl_preprocessor *pp, const glsl_token *line) {
    glsl_compiler *c = pp->c;
    glsl_language *language = &c->language;
    if (pp->version_known)
        glsl_error(c, line->position, "`#version` must come first, and only once");
    glsl_number number = line->kind == GLSL_TOKEN_NUMBER ? glsl_read_number(c, line) : (glsl_number){IR_KIND_VOID};
    if (number.kind != IR_KIND_INT)
        glsl_error(c, line->position, "expected a version number, not %s", glsl_describe_token(c, line));
    language->version = (uint32_t)number.bits;
    language->es = language->version == 100;
    language->compatibility = language->version == 140 && c->options->compatibility;
    const glsl_token *rest = line + 1;
    if (rest->kind == GLSL_TOKEN_NAME)
        read_profile(c, rest++);
    glsl_expect_line_end(c, rest);

    const char *dialect = language->es ? "GLSL ES" : "GLSL";
    uint32_t newest = language->es ? c->options->max_es_version : c->options->max_version;
    if (!is_listed(language->es ? es_versions : desktop_versions, language->version))
        glsl_error(c, line->position, "%s has no version %u", dialect, language->version);
    if (newest == 0)
        glsl_error(c, line->position, "this context does not accept %s", dialect);
    if (language->version > newest)
        glsl_error(c, line->position, "this context accepts %s up to version %u", dialect, newest);
    adopt_language(pp);
}

static void set_all_extensions(glsl_compiler *c, bool enabled) {
    for (uint32_t i = 0; i < glsl_extension_count; i++)
        c->language.enabled[i] = enabled && glsl_extension_is_available(&glsl_extensions[i], &c->language, c->options);
}

void glsl_set_extension(glsl_preprocessor *pp, const glsl_token *line) {
    glsl_compiler *c = pp->c;
    if (line[0].kind != GLSL_TOKEN_NAME || line[1].kind != GLSL_TOKEN_COLON || line[2].kind != GLSL_TOKEN_NAME)
        glsl_error(c, line->position, "expected `#extension NAME : BEHAVIOR`");
    glsl_expect_line_end(c, line + 3);
    const glsl_token *behavior = &line[2];
    bool requires = glsl_token_is_name(behavior, "require"), enables = glsl_token_is_name(behavior, "enable");
    bool disables = glsl_token_is_name(behavior, "disable");
    if (!requires && !enables && !disables && !glsl_token_is_name(behavior, "warn"))
        glsl_error(c, behavior->position, "expected `require`, `enable`, `warn` or `disable`");
    if (pp->seen_code && c->language.es)
        glsl_error(c, line->position, "`#extension` must come before the shader's code");
    if (pp->seen_code)
        glsl_warn(c, line->position, "`#extension` should come before the shader's code");

    const glsl_extension *extension = line->name->word ? line->name->word->extension : NULL;
    if (glsl_token_is_name(line, "all")) {
        if (requires || enables)
            glsl_error(c, behavior->position, "`all` takes only `warn` or `disable`");
        set_all_extensions(c, !disables);
    } else if (extension && glsl_extension_is_available(extension, &c->language, c->options)) {
        c->language.enabled[extension - glsl_extensions] = !disables;
    } else if (requires) {
        glsl_error(c, line->position, "the extension %s is not available", line->name->text);
    } else {
        glsl_warn(c, line->position, "the extension %s is not available", line->name->text);
    }
    glsl_language_update(&c->language);
}
