// Morphs, skins and places a vertex, as `ModelList::posed` does.

layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec2 a_uv;
layout(location = 3) in vec4 a_color;
layout(location = 4) in vec4 a_joints;
layout(location = 5) in vec4 a_weights;

uniform mat4 u_to_clip;
uniform highp sampler2D u_frame;
uniform highp sampler2D u_morphs;
uniform int u_first_instance;
uniform int u_morph_targets;

out vec3 v_position;
centroid out vec3 v_normal;
out vec2 v_uv;
centroid out vec4 v_color;
flat out vec4 v_tint;

const int TABLE_WIDTH = 2048;

vec4 entry(highp sampler2D table, int index) {
    return texelFetch(table, ivec2(index % TABLE_WIDTH, index / TABLE_WIDTH), 0);
}

// Its columns are the rows of a transform.
mat3x4 rows_at(int index) {
    return mat3x4(entry(u_frame, index), entry(u_frame, index + 1), entry(u_frame, index + 2));
}

void main() {
    int instance = 5 * (u_first_instance + gl_InstanceID);
    ivec2 firsts = ivec2(entry(u_frame, instance + 4).xy);

    vec3 position = a_position;
    vec3 normal = a_normal;
    for (int target = 0; target < u_morph_targets; target++) {
        float weight = entry(u_frame, firsts.y + target).x;
        if (weight != 0.0) {
            int offsets = 2 * (gl_VertexID * u_morph_targets + target);
            position += weight * entry(u_morphs, offsets).xyz;
            normal += weight * entry(u_morphs, offsets + 1).xyz;
        }
    }

    mat3x4 rows = rows_at(instance);
    if (firsts.x >= 0) {
        rows = mat3x4(0.0);
        for (int lane = 0; lane < 4; lane++) {
            rows += a_weights[lane] * rows_at(firsts.x + 3 * int(a_joints[lane]));
        }
    }
    mat3 axes = transpose(mat3(rows));
    mat3 for_normals = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    normal = for_normals * normal * (dot(axes[0], for_normals[0]) < 0.0 ? -1.0 : 1.0);

    v_position = vec4(position, 1.0) * rows;
    v_normal = dot(normal, normal) > 0.0 ? normalize(normal) : vec3(0.0);
    v_uv = a_uv;
    v_color = a_color;
    v_tint = entry(u_frame, instance + 3);
    gl_Position = u_to_clip * vec4(v_position, 1.0);
}
