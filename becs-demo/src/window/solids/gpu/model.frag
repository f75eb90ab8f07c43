// Lights a surface, by the same rules as the painter of pictures. With CASTING it only finds the holes, for the shadow map.

precision highp float;

in vec3 v_position;
centroid in vec3 v_normal;
in vec2 v_uv;
centroid in vec4 v_color;
flat in vec4 v_tint;

// The base color; the emissive color; the alpha cutoff, whether it is blended, and whether it is unlit.
uniform vec4 u_material[3];
uniform sampler2D u_base_texture;

#ifndef CASTING
uniform sampler2D u_emissive_texture;
uniform highp sampler2DShadow u_shadow_map;
uniform mat4 u_to_shadow;
// The way to the sun, with a shadow pixel's size in the world or 0; its color, with that size in the map; sky; ground.
uniform vec4 u_sky[4];
// For each: its place, with 1 over its range squared or -1 if it has none; its direction and its color, each with a cone's cosine.
uniform vec4 u_lamps[3 * 16];
uniform int u_lamp_count;

out vec4 o_color;

float sunlight(vec3 normal) {
    vec3 seen = (u_to_shadow * vec4(v_position + (2.0 * normal + u_sky[0].xyz) * u_sky[0].w, 1.0)).xyz;
    float lit = 0.0;
    for (int corner = 0; corner < 4; corner++) {
        vec2 aside = (vec2(corner % 2, corner / 2) - 0.5) * u_sky[1].w;
        lit += textureLod(u_shadow_map, 0.5 * seen + 0.5 + vec3(aside, 0.0), 0.0) / 4.0;
    }
    return mix(lit, 1.0, clamp((max(abs(seen.x), abs(seen.y)) - 0.9) * 10.0, 0.0, 1.0));
}

vec3 lamplight(int lamp, vec3 normal) {
    vec4 place = u_lamps[3 * lamp];
    vec4 direction = u_lamps[3 * lamp + 1];
    vec4 color = u_lamps[3 * lamp + 2];
    if (place.w < 0.0) {
        return color.rgb * max(-dot(normal, direction.xyz), 0.0);
    }
    vec3 way = place.xyz - v_position;
    float squared = max(dot(way, way), 1e-4);
    vec3 toward = way * inversesqrt(squared);
    float window = max(1.0 - squared * place.w * squared * place.w, 0.0);
    float beam = clamp((-dot(toward, direction.xyz) - color.w) / max(direction.w - color.w, 1e-3), 0.0, 1.0);
    return color.rgb * window * beam * beam / squared * max(dot(normal, toward), 0.0);
}

vec3 light(vec3 normal) {
    vec3 sum = mix(u_sky[3].rgb, u_sky[2].rgb, 0.5 * normal.y + 0.5);
    sum += u_sky[1].rgb * max(dot(normal, u_sky[0].xyz), 0.0) * (u_sky[0].w > 0.0 ? sunlight(normal) : 1.0);
    for (int lamp = 0; lamp < u_lamp_count; lamp++) {
        sum += lamplight(lamp, normal);
    }
    return sum;
}

vec3 to_srgb(vec3 linear) {
    return mix(1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, 12.92 * linear, lessThanEqual(linear, vec3(0.0031308)));
}
#endif

void main() {
    vec4 base = u_material[0] * v_color * texture(u_base_texture, v_uv);
#ifndef CASTING
    vec3 flat_normal = normalize(cross(dFdx(v_position), dFdy(v_position)));
    vec3 normal = dot(v_normal, v_normal) > 0.0 ? normalize(gl_FrontFacing ? v_normal : -v_normal) : flat_normal;
    vec3 glow = u_material[1].rgb * texture(u_emissive_texture, v_uv).rgb;
    vec3 color = base.rgb * v_tint.rgb;
    color = u_material[2].z > 0.0 ? color : color * light(normal) + glow;
    float alpha = clamp((u_material[2].y > 0.0 ? base.a : 1.0) * v_tint.a, 0.0, 1.0);
    o_color = vec4(to_srgb(clamp(color, 0.0, 1.0)), 1.0) * alpha;
#endif
    if (base.a < u_material[2].x) {
        discard;
    }
}
