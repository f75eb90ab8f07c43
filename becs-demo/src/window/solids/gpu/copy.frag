// Shows the picture on texture unit 0.

precision highp float;

in vec2 v_uv;
uniform sampler2D u_picture;
out vec4 o_color;

void main() {
    o_color = texture(u_picture, v_uv);
}
