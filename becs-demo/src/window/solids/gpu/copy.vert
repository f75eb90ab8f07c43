// One triangle that covers the viewport.

out vec2 v_uv;

void main() {
    v_uv = 2.0 * vec2(gl_VertexID % 2, gl_VertexID / 2);
    gl_Position = vec4(2.0 * v_uv - 1.0, 0.0, 1.0);
}
