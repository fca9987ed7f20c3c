<?xml version="1.0" encoding="UTF-8"?>
<!-- What Debian's gl.xml is too old to have, in the same form. -->
<registry>
    <enums namespace="GL">
        <enum value="0x9559" name="GL_MESH_SHADER_EXT"/>
        <enum value="0x955A" name="GL_TASK_SHADER_EXT"/>
        <enum value="0x8E68" name="GL_MAX_TASK_UNIFORM_BLOCKS_EXT"/>
        <enum value="0x8E69" name="GL_MAX_TASK_TEXTURE_IMAGE_UNITS_EXT"/>
        <enum value="0x8E6A" name="GL_MAX_TASK_IMAGE_UNIFORMS_EXT"/>
        <enum value="0x8E6B" name="GL_MAX_TASK_UNIFORM_COMPONENTS_EXT"/>
        <enum value="0x8E6C" name="GL_MAX_TASK_ATOMIC_COUNTER_BUFFERS_EXT"/>
        <enum value="0x8E6D" name="GL_MAX_TASK_ATOMIC_COUNTERS_EXT"/>
        <enum value="0x8E6E" name="GL_MAX_TASK_SHADER_STORAGE_BLOCKS_EXT"/>
        <enum value="0x8E6F" name="GL_MAX_COMBINED_TASK_UNIFORM_COMPONENTS_EXT"/>
        <enum value="0x8E60" name="GL_MAX_MESH_UNIFORM_BLOCKS_EXT"/>
        <enum value="0x8E61" name="GL_MAX_MESH_TEXTURE_IMAGE_UNITS_EXT"/>
        <enum value="0x8E62" name="GL_MAX_MESH_IMAGE_UNIFORMS_EXT"/>
        <enum value="0x8E63" name="GL_MAX_MESH_UNIFORM_COMPONENTS_EXT"/>
        <enum value="0x8E64" name="GL_MAX_MESH_ATOMIC_COUNTER_BUFFERS_EXT"/>
        <enum value="0x8E65" name="GL_MAX_MESH_ATOMIC_COUNTERS_EXT"/>
        <enum value="0x8E66" name="GL_MAX_MESH_SHADER_STORAGE_BLOCKS_EXT"/>
        <enum value="0x8E67" name="GL_MAX_COMBINED_MESH_UNIFORM_COMPONENTS_EXT"/>
        <enum value="0x9740" name="GL_MAX_TASK_WORK_GROUP_TOTAL_COUNT_EXT"/>
        <enum value="0x9741" name="GL_MAX_MESH_WORK_GROUP_TOTAL_COUNT_EXT"/>
        <enum value="0x9757" name="GL_MAX_MESH_WORK_GROUP_INVOCATIONS_EXT"/>
        <enum value="0x9759" name="GL_MAX_TASK_WORK_GROUP_INVOCATIONS_EXT"/>
        <enum value="0x9742" name="GL_MAX_TASK_PAYLOAD_SIZE_EXT"/>
        <enum value="0x9743" name="GL_MAX_TASK_SHARED_MEMORY_SIZE_EXT"/>
        <enum value="0x9744" name="GL_MAX_MESH_SHARED_MEMORY_SIZE_EXT"/>
        <enum value="0x9745" name="GL_MAX_TASK_PAYLOAD_AND_SHARED_MEMORY_SIZE_EXT"/>
        <enum value="0x9746" name="GL_MAX_MESH_PAYLOAD_AND_SHARED_MEMORY_SIZE_EXT"/>
        <enum value="0x9747" name="GL_MAX_MESH_OUTPUT_MEMORY_SIZE_EXT"/>
        <enum value="0x9748" name="GL_MAX_MESH_PAYLOAD_AND_OUTPUT_MEMORY_SIZE_EXT"/>
        <enum value="0x9538" name="GL_MAX_MESH_OUTPUT_VERTICES_EXT"/>
        <enum value="0x9756" name="GL_MAX_MESH_OUTPUT_PRIMITIVES_EXT"/>
        <enum value="0x9749" name="GL_MAX_MESH_OUTPUT_COMPONENTS_EXT"/>
        <enum value="0x974A" name="GL_MAX_MESH_OUTPUT_LAYERS_EXT"/>
        <enum value="0x9557" name="GL_MAX_MESH_MULTIVIEW_VIEW_COUNT_EXT"/>
        <enum value="0x92DF" name="GL_MESH_OUTPUT_PER_VERTEX_GRANULARITY_EXT"/>
        <enum value="0x9543" name="GL_MESH_OUTPUT_PER_PRIMITIVE_GRANULARITY_EXT"/>
        <enum value="0x974B" name="GL_MAX_PREFERRED_TASK_WORK_GROUP_INVOCATIONS_EXT"/>
        <enum value="0x974C" name="GL_MAX_PREFERRED_MESH_WORK_GROUP_INVOCATIONS_EXT"/>
        <enum value="0x974D" name="GL_MESH_PREFERS_LOCAL_INVOCATION_VERTEX_OUTPUT_EXT"/>
        <enum value="0x974E" name="GL_MESH_PREFERS_LOCAL_INVOCATION_PRIMITIVE_OUTPUT_EXT"/>
        <enum value="0x974F" name="GL_MESH_PREFERS_COMPACT_VERTEX_OUTPUT_EXT"/>
        <enum value="0x9750" name="GL_MESH_PREFERS_COMPACT_PRIMITIVE_OUTPUT_EXT"/>
        <enum value="0x9751" name="GL_MAX_TASK_WORK_GROUP_COUNT_EXT"/>
        <enum value="0x9752" name="GL_MAX_MESH_WORK_GROUP_COUNT_EXT"/>
        <enum value="0x975A" name="GL_MAX_TASK_WORK_GROUP_SIZE_EXT"/>
        <enum value="0x9758" name="GL_MAX_MESH_WORK_GROUP_SIZE_EXT"/>
        <enum value="0x953F" name="GL_TASK_WORK_GROUP_SIZE_EXT"/>
        <enum value="0x953E" name="GL_MESH_WORK_GROUP_SIZE_EXT"/>
        <enum value="0x9579" name="GL_MESH_VERTICES_OUT_EXT"/>
        <enum value="0x957A" name="GL_MESH_PRIMITIVES_OUT_EXT"/>
        <enum value="0x957B" name="GL_MESH_OUTPUT_TYPE_EXT"/>
        <enum value="0x959C" name="GL_UNIFORM_BLOCK_REFERENCED_BY_MESH_SHADER_EXT"/>
        <enum value="0x959D" name="GL_UNIFORM_BLOCK_REFERENCED_BY_TASK_SHADER_EXT"/>
        <enum value="0x959E" name="GL_ATOMIC_COUNTER_BUFFER_REFERENCED_BY_MESH_SHADER_EXT"/>
        <enum value="0x959F" name="GL_ATOMIC_COUNTER_BUFFER_REFERENCED_BY_TASK_SHADER_EXT"/>
        <enum value="0x95A0" name="GL_REFERENCED_BY_MESH_SHADER_EXT"/>
        <enum value="0x95A1" name="GL_REFERENCED_BY_TASK_SHADER_EXT"/>
        <enum value="0x957C" name="GL_MESH_SUBROUTINE_EXT"/>
        <enum value="0x957D" name="GL_TASK_SUBROUTINE_EXT"/>
        <enum value="0x957E" name="GL_MESH_SUBROUTINE_UNIFORM_EXT"/>
        <enum value="0x957F" name="GL_TASK_SUBROUTINE_UNIFORM_EXT"/>
        <enum value="0x9753" name="GL_TASK_SHADER_INVOCATIONS_EXT"/>
        <enum value="0x9754" name="GL_MESH_SHADER_INVOCATIONS_EXT"/>
        <enum value="0x9755" name="GL_MESH_PRIMITIVES_GENERATED_EXT"/>
    </enums>
    <enums namespace="GL" type="bitmask">
        <enum value="0x00000040" name="GL_MESH_SHADER_BIT_EXT"/>
        <enum value="0x00000080" name="GL_TASK_SHADER_BIT_EXT"/>
    </enums>
    <commands>
        <command>
            <proto>void <name>glDrawMeshTasksEXT</name></proto>
            <param><ptype>GLuint</ptype> <name>num_groups_x</name></param>
            <param><ptype>GLuint</ptype> <name>num_groups_y</name></param>
            <param><ptype>GLuint</ptype> <name>num_groups_z</name></param>
        </command>
        <command>
            <proto>void <name>glDrawMeshTasksIndirectEXT</name></proto>
            <param><ptype>GLintptr</ptype> <name>indirect</name></param>
        </command>
        <command>
            <proto>void <name>glMultiDrawMeshTasksIndirectEXT</name></proto>
            <param><ptype>GLintptr</ptype> <name>indirect</name></param>
            <param><ptype>GLsizei</ptype> <name>drawcount</name></param>
            <param><ptype>GLsizei</ptype> <name>stride</name></param>
        </command>
        <command>
            <proto>void <name>glMultiDrawMeshTasksIndirectCountEXT</name></proto>
            <param><ptype>GLintptr</ptype> <name>indirect</name></param>
            <param><ptype>GLintptr</ptype> <name>drawcount</name></param>
            <param><ptype>GLsizei</ptype> <name>maxdrawcount</name></param>
            <param><ptype>GLsizei</ptype> <name>stride</name></param>
        </command>
    </commands>
    <extensions>
        <extension name="GL_EXT_mesh_shader" supported="gl|glcore|gles2">
            <require>
                <command name="glDrawMeshTasksEXT"/>
                <command name="glDrawMeshTasksIndirectEXT"/>
                <command name="glMultiDrawMeshTasksIndirectEXT"/>
                <command name="glMultiDrawMeshTasksIndirectCountEXT"/>
            </require>
        </extension>
    </extensions>
</registry>
