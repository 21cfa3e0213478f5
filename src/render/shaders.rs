//! Our own shaders, because three-d's materials change colours and we need the texel alone.
//! They follow the rules of `scene::fragment`.

pub const VERTEX: &str = "
    in vec4 position; in vec2 uv; in vec3 shade;
    out vec2 v_uv; out vec3 v_shade;
    void main() { v_uv = uv; v_shade = shade; gl_Position = position; }";

/// Defines `lit`, for one texture.
pub const PLAIN: &str = "
    uniform sampler2D atlas;
    vec4 lit(vec2 uv, vec4 diffuse) { return texture(atlas, uv) * diffuse; }";

/// Likewise for layers. A combiner is its operation, then its two arguments.
pub const LAYERED: &str = "
    uniform sampler2D atlas0; uniform sampler2D atlas1; uniform sampler2D atlas2;
    uniform mat3 uv_from_mesh[3]; uniform ivec3 colours[3]; uniform ivec3 alphas[3];
    vec4 combine(ivec3 how, vec4 texel, vec4 diffuse, vec4 current) {
        vec4 a = how.y == 0 ? texel : how.y == 1 ? diffuse : current;
        vec4 b = how.z == 0 ? texel : how.z == 1 ? diffuse : current;
        if (how.x == 0) return a;
        if (how.x == 1) return b;
        if (how.x == 2) return current;
        if (how.x == 3) return a * b;
        if (how.x == 4) return 2.0 * a * b;
        return mix(b, a, how.x == 5 ? current.a : texel.a);
    }
    vec4 layer(int index, sampler2D atlas, vec2 uv, vec4 diffuse, vec4 current) {
        vec4 texel = texture(atlas, (uv_from_mesh[index] * vec3(uv, 1.0)).xy);
        vec3 colour = combine(colours[index], texel, diffuse, current).rgb;
        return min(vec4(colour, combine(alphas[index], texel, diffuse, current).a), 1.0);
    }
    vec4 lit(vec2 uv, vec4 diffuse) {
        vec4 first = layer(0, atlas0, uv, diffuse, diffuse);
        return layer(2, atlas2, uv, diffuse, layer(1, atlas1, uv, diffuse, first));
    }";

/// Follows one of those two.
pub const FRAGMENT: &str = "
    uniform float alpha_test; uniform float least_alpha; uniform vec4 tint;
    in vec2 v_uv; in vec3 v_shade;
    layout (location = 0) out vec4 colour;
    void main() {
        colour = lit(v_uv, vec4(v_shade, 1.0));
        colour.a = max(colour.a, least_alpha);
        colour *= tint;
        if (colour.a < alpha_test) discard;
    }";
