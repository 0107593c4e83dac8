// A display and its border: the shared projection, or with SURFACE_MAPPED, a blend from it to the surface's own uv.
#include display_fragment.glsl

void main() {
    Effect e = effect();
    vec3 pixel = vec3(gl_FragCoord.xy, 1.0);
    vec2 uv = picturePoint(e, pixel);
    float d = focusDistance(e, pixel), sigma = blurSigma(e, d);
#ifdef SURFACE_MAPPED
    // Coordinates are blended, not colours, so that there is never a second image or a second border.
    uv = mix(clamp(uv, -4.0, 5.0), mapping.xy, mapping.z);
    vec3 picture = anisotropic(uv, sigma, mapping.w);
#else
    vec3 picture = blurred(levelsAround(max(sigma, leastSigma)), uv);
#endif
    vec4 panel = withBorder(picture * (insidePicture(e, uv, sigma) * e.gain * leafGain(e, d)));
    colour = vec4(withGlare(panel.rgb), 1.0) * panel.a;
}
