/* Written by generate.py. Do not edit. */
#define TABLE_BITS 3
#define ROUNDER ((real)0x1.8p+23)
#define TABLE_ROUNDER ((real)0x1.8p+20)
#define MIN_NORMAL ((real)0x1p-126)
#define TOP_BINADE ((real)0x1p+127)
#define MAX_FINITE ((real)0x1.fffffep+127)
#define SMALL ((real)0x1p-80)
#define LARGE ((real)0x1p+80)
#define LN2_HI ((real)0x1.62ep-1)
#define LN2_LO ((real)0x1.0bfbe8p-15)
#define INV_LN2 ((real)0x1.715476p+0)
static const real EXP_TABLE[] __attribute__((aligned(64))) = {
    0x1p+0, 0x1.f72b84p-1, 0x1.f06fep-1, 0x1.ebfdaep-1, 0x1.ea09e6p-1, 0x1.eace54p-1, 0x1.ee89fap-1,
    0x1.f5818ep-1, 0, -0x1.9c0c22p-27, 0x1.125002p-25, -0x1.0a3552p-25, 0x1.26055cp-26,
    0x1.67a1cap-28, -0x1.f9c306p-27, -0x1.a5217cp-28};
static const real EXP_POLY[] __attribute__((aligned(64))) = {
    0x1p+0, 0x1p-1, 0x1.555ca6p-3, 0x1.5558a6p-5};
static const real EXP2_POLY[] __attribute__((aligned(64))) = {
    0x1.62e43p-1, 0x1.ebfbe2p-3, 0x1.c6b8e2p-5, 0x1.3b084ap-7};
static const real EXPM1_POLY[] __attribute__((aligned(64))) = {
    0x1p-1, 0x1.555c4ep-3, 0x1.5558d2p-5};
#define EXP_LIMIT ((real)0x1.48p+6)
#define EXP2_LIMIT ((real)0x1.d8p+6)
#define EXP_SATURATED ((real)0x1.b8p+6)
#define EXP_HALF_WAY ((real)0x1p+6)
#define EXPM1_FLOOR ((real)-0x1.4p+4)
static const real SINH_POLY[] __attribute__((aligned(64))) = {
    0x1.555556p-3, 0x1.1110e8p-7, 0x1.a01d7p-13, 0x1.7642cap-19};
static const real COSH_POLY[] __attribute__((aligned(64))) = {
    0x1p-1, 0x1.55555ep-5, 0x1.6c0ddep-10, 0x1.a5cc54p-16};
#define LOG_OF_2_HI ((real)0x1.62e4p-1)
#define LOG_OF_2_LO ((real)0x1.7f7d1cp-20)
static const real LOG_TABLE[] __attribute__((aligned(64))) = {
    0, 0x1.1178p-3, 0x1.2698p-2, 0x1.7fbp-2, 0x1.e148p-2, 0x1.2696p-1, 0x1.62e4p-1, 0x1.62e4p-1, 0,
    0x1.d044fcp-20, -0x1.deecb2p-18, -0x1.7109fap-20, 0x1.4344e4p-19, 0x1.089a6ep-20,
    0x1.7f7d1cp-20, 0x1.7f7d1cp-20, 0x1p+0, 0x1.cp-1, 0x1.8p-1, 0x1.6p-1, 0x1.4p-1, 0x1.2p-1,
    0x1p-1, 0x1p-1};
static const real LOG_POLY[] __attribute__((aligned(64))) = {
    -0x1.000002p-1, 0x1.555558p-2, -0x1.fff10ap-3, 0x1.998d9cp-3, -0x1.5c906p-3, 0x1.2ac6fep-3};
#define LOG2_SLOPE ((real)0x1.715476p+0)
static const real LOG2_TABLE[] __attribute__((aligned(64))) = {
    0, 0x1.8a88p-3, 0x1.a9p-2, 0x1.14c6p-1, 0x1.5b2cp-1, 0x1.a9p-1, 0x1p+0, 0x1p+0, 0,
    0x1.80abfcp-19, -0x1.a39fbep-20, -0x1.3e032ep-18, 0x1.ed0cbap-20, -0x1.a39fbep-19, 0, 0, 0x1p+0,
    0x1.cp-1, 0x1.8p-1, 0x1.6p-1, 0x1.4p-1, 0x1.2p-1, 0x1p-1, 0x1p-1};
static const real LOG2_POLY[] __attribute__((aligned(64))) = {
    0x1.4b0a82p-26, -0x1.715478p-1, 0x1.ec70ap-2, -0x1.714b9ap-2, 0x1.276f68p-2, -0x1.f62eap-3,
    0x1.ae94p-3};
#define LOG10_OF_2_HI ((real)0x1.344p-2)
#define LOG10_OF_2_LO ((real)0x1.3509f8p-18)
#define LOG10_SLOPE ((real)0x1.bcb7b2p-2)
static const real LOG10_TABLE[] __attribute__((aligned(64))) = {
    0, 0x1.db2p-5, 0x1.ffcp-4, 0x1.4d4p-3, 0x1.a208p-3, 0x1.ffcp-3, 0x1.344p-2, 0x1.344p-2, 0,
    -0x1.c25132p-18, -0x1.ea21c4p-23, 0x1.fc13aep-18, 0x1.a84fbcp-19, -0x1.ea21c4p-22,
    0x1.3509f8p-18, 0x1.3509f8p-18, 0x1p+0, 0x1.cp-1, 0x1.8p-1, 0x1.6p-1, 0x1.4p-1, 0x1.2p-1,
    0x1p-1, 0x1p-1};
static const real LOG10_POLY[] __attribute__((aligned(64))) = {
    -0x1.5b0a3ap-27, -0x1.bcb7b4p-3, 0x1.287a78p-3, -0x1.bcabf8p-4, 0x1.63bc8cp-4, -0x1.2e883ap-4,
    0x1.035ebp-4};
#define POW_BITS 4
static const real POW_TABLE[] __attribute__((aligned(64))) = {
    0, 0x1.086p-4, 0x1.1178p-3, 0x1.5bf8p-3, 0x1.a94p-3, 0x1.2698p-2, 0x1.522cp-2, 0x1.7fbp-2,
    0x1.af54p-2, 0x1.e148p-2, 0x1.e148p-2, 0x1.0ae8p-1, 0x1.2696p-1, 0x1.2696p-1, 0x1.43dap-1,
    0x1.62e4p-1, 0, -0x1.9d2988p-18, 0x1.d044fcp-20, -0x1.fca55ep-18, -0x1.2c3752p-19,
    -0x1.deecb2p-18, -0x1.1f8c76p-18, -0x1.7109fap-20, -0x1.6adb74p-18, 0x1.4344e4p-19,
    0x1.4344e4p-19, -0x1.23a5f6p-18, 0x1.089a6ep-20, 0x1.089a6ep-20, -0x1.a0db88p-26,
    0x1.7f7d1cp-20, 0x1p+0, 0x1.ep-1, 0x1.cp-1, 0x1.bp-1, 0x1.ap-1, 0x1.8p-1, 0x1.7p-1, 0x1.6p-1,
    0x1.5p-1, 0x1.4p-1, 0x1.4p-1, 0x1.3p-1, 0x1.2p-1, 0x1.2p-1, 0x1.1p-1, 0x1p-1};
static const real POW_POLY[] __attribute__((aligned(64))) = {
    0x1.555546p-2, -0x1.fffeb2p-3, 0x1.9a603ep-3, -0x1.5983bep-3};
#define TRIG_LIMIT ((real)0x1p+17)
static const uint64_t INV_TURN_BITS[] __attribute__((aligned(64))) = {
    0x0, 0x28be60db9391054a, 0x7f09d5f47d4d3770, 0x36d8a5664f10e410, 0x7f9458eaf7aef158,
    0x6dc91b8e909374b8, 0x1924bba82746487, 0x3f877ac72c4a69cf, 0xba208d7d4baed121,
    0x3a671c09ad17df90, 0x4e64758e60d4ce7d, 0x272117e2ef7e4a0e, 0xc7fe25fff7816603,
    0xfbcbc462d6829b47, 0xdb4d9fb3c9f2c26d, 0xd3d18fd9a797fa8b, 0x5d49eeb1faf97c5e,
    0xcf41ce7de294a4ba, 0x9afed7ec47e35742, 0x1580cc11bf1edaea};
#define INV_STEP ((real)0x1.45f306p+1)
#define STEP_1 ((real)0x1.921fb6p-2)
#define STEP_2 ((real)-0x1.777a5cp-27)
#define STEP_3 ((real)-0x1.ee59dap-52)
static const real TRIG_TABLE[] __attribute__((aligned(64))) = {
    0, 0x1.87de2ap-2, 0x1.6a09e6p-1, 0x1.d906bcp-1, 0x1p+0, 0x1.d906bcp-1, 0x1.6a09e6p-1,
    0x1.87de2ap-2, 0x1p+0, 0x1.d906bcp-1, 0x1.6a09e6p-1, 0x1.87de2ap-2, 0, -0x1.87de2ap-2,
    -0x1.6a09e6p-1, -0x1.d906bcp-1, 0, 0x1.abaa58p-28, 0x1.9fcef4p-27, 0x1.e651a8p-26, 0,
    0x1.e651a8p-26, 0x1.9fcef4p-27, 0x1.abaa58p-28, 0, 0x1.e651a8p-26, 0x1.9fcef4p-27,
    0x1.abaa58p-28, 0, -0x1.abaa58p-28, -0x1.9fcef4p-27, -0x1.e651a8p-26, 0, 0x1.5d5046p-28, 0,
    -0x1.5d5046p-28, 0, 0x1.5d5046p-28, 0, -0x1.5d5046p-28};
static const real SIN_POLY[] __attribute__((aligned(64))) = {
    -0x1.555542p-3, 0x1.10b1c8p-7};
static const real COS_POLY[] __attribute__((aligned(64))) = {
    -0x1.ffffbcp-2, 0x1.54ae4cp-5};
static const real TAN_POLY[] __attribute__((aligned(64))) = {
    0x1.555568p-2, 0x1.10fb28p-3, 0x1.c8835ep-5};
#define HALF_PI_HI ((real)0x1.921fb4p+0)
#define HALF_PI_LO ((real)0x1.4442d2p-24)
static const real ASIN_POLY[] __attribute__((aligned(64))) = {
    0x1.5555bap-3, 0x1.33061p-4, 0x1.741ce8p-5, 0x1.8fb22ap-6, 0x1.569246p-5};
#define ATAN_SATURATED ((real)0x1p+30)
#define ATAN_LAST_ROW ((real)0x1.80000ep+20)
static const real ATAN_TABLE[] __attribute__((aligned(64))) = {
    0, 0x1.fd5bcp-4, 0x1.f5b76p-3, 0x1.6f619p-2, 0x1.dac67p-2, 0x1.1e00b8p-1, 0x1.4978f8p-1,
    0x1.700a8p-1, 0, -0x1.6553dp-24, -0x1.b4dfc8p-29, 0x1.07937cp-24, 0x1.586ed4p-28,
    0x1.5ef7f6p-24, 0x1.1934f8p-24, -0x1.d43dcep-24};
static const real ATAN_POLY[] __attribute__((aligned(64))) = {
    -0x1.555502p-2, 0x1.97c4f4p-3};
#define ERF_SATURATED ((real)0x1.f8p+1)
#define ERF_WIDTH ((real)0x1.0dp-1)
#define ERF_DENSITY ((real)0x1.e741aap+0)
#define ERF_COLUMNS 10
static const real ERF_TABLE[] __attribute__((aligned(64))) = {
    0, 0x1.15c61ep-1, 0x1.b9b79p-1, 0x1.f2c8e6p-1, 0x1.fe7c46p-1, 0x1.ffe56p-1, 0x1.fffeeap-1,
    0x1.fffffap-1, 0x1.20dd76p+0, 0x1.b65fa6p-1, 0x1.7f07a2p-2, 0x1.81615ap-4, 0x1.be7e5ap-7,
    0x1.29d674p-10, 0x1.c98dfcp-15, 0x1.94b602p-20, 0, -0x1.db232cp-27, -0x1.5a8f64p-26,
    0x1.0cbb1ap-26, 0x1.ae718ap-27, -0x1.b1ec16p-27, 0x1.0cb61ep-26, -0x1.4b7692p-26,
    -0x1.f73994p-25, 0x1.db5d5ap-29, -0x1.9120dap-27, 0x1.3840acp-29, 0x1.3ae3ccp-31,
    0x1.61bffap-33, -0x1.6a6a3cp-36, -0x1.d40e22p-38, -0x1.483264p-26, -0x1.cca24ep-2,
    -0x1.927b22p-2, -0x1.2fb688p-3, -0x1.d52a48p-6, -0x1.8733dp-9, -0x1.689c42p-13, -0x1.7431c2p-18,
    -0x1.8126fap-2, -0x1.05d1c8p-3, 0x1.348a02p-3, 0x1.fdcff6p-4, 0x1.237404p-5, 0x1.3dbc6p-8,
    0x1.67d7dp-12, 0x1.b7590ap-17, -0x1.a53a12p-16, 0x1.77c10ap-3, 0x1.a920f6p-5, -0x1.8e896ap-5,
    -0x1.c841ecp-6, -0x1.60281p-8, -0x1.fa6a94p-12, -0x1.734964p-16, 0x1.cf3b8ep-4, -0x1.125622p-13,
    -0x1.126906p-4, -0x1.b57eap-8, 0x1.a12cp-7, 0x1.12c80cp-8, 0x1.099bbp-11, 0x1.e18e38p-16,
    -0x1.4d22bap-10, -0x1.860a5ap-5, 0x1.2364d8p-7, 0x1.0b11fap-6, -0x1.53c9e2p-10, -0x1.2490d8p-9,
    -0x1.b6590ep-12, -0x1.08c106p-15, -0x1.8cd90ap-6, 0x1.a6aa2ep-8, 0x1.a81faap-7, -0x1.6e553cp-8,
    -0x1.1cd6d4p-9, 0x1.58d94ap-11, 0x1.02cfbap-12, 0x1.a7fdbep-16};
#define TANH_SATURATED ((real)0x1.28p+3)
#define TANH_COLUMNS 11
static const real TANH_TABLE[] __attribute__((aligned(64))) = {
    0, 0x1.d9353ep-2, 0x1.85efacp-1, 0x1.ed9506p-1, 0x1.fd77d2p-1, 0x1.fff41ap-1, 0x1.ffffc8p-1,
    0x1p+0, 0x1p+0, 0x1.92a946p-1, 0x1.ae0dcp-2, 0x1.2162c2p-4, 0x1.434a52p-7, 0x1.7ccec2p-13,
    0x1.be6c4p-19, 0x1.32b48cp-30, 0, -0x1.11fdfap-27, -0x1.55c5ccp-26, -0x1.d5a6c4p-29,
    -0x1.dd835ap-26, -0x1.33c5bcp-26, 0x1.96448ap-28, -0x1.32f22cp-31, -0x1.0ed916p-37,
    0x1.341612p-25, 0x1.b8f83ep-25, 0x1.97f456p-26, 0x1.46280ap-29, -0x1.486a96p-28, 0x1.1fab7cp-30,
    -0x1.624edep-37, 0x1.10df62p-28, -0x1.742744p-2, -0x1.4786ccp-2, -0x1.16f9d8p-4, -0x1.41b1p-7,
    -0x1.7cc488p-13, -0x1.be8f3p-19, -0x1.31382cp-30, -0x1.55556cp-2, -0x1.81db02p-4, 0x1.a8591ap-4,
    0x1.58f282p-5, 0x1.a8ab74p-8, 0x1.fbdeeep-14, 0x1.28b69ep-19, 0x1.ab048p-31, 0x1.6f750ap-17,
    0x1.514388p-3, 0x1.c63a38p-6, -0x1.251e9cp-6, -0x1.a03b32p-9, -0x1.fb977p-15, -0x1.28079ep-20,
    -0x1.a49b4cp-32, 0x1.10b54ep-3, -0x1.bc9fa8p-6, -0x1.7a8e8cp-5, 0x1.3a769ep-8, 0x1.3fbae4p-10,
    0x1.91d94cp-16, 0x1.e6c076p-22, 0x1.084674p-33, 0x1.90f298p-10, -0x1.9d9fd8p-5, 0x1.305606p-6,
    -0x1.589e84p-13, -0x1.86fb18p-12, -0x1.0c22fcp-17, -0x1.54cd56p-23, -0x1.74e1cap-35,
    -0x1.f77fbcp-5, 0x1.b692dp-6, 0x1.f56f24p-10, -0x1.86f906p-11, 0x1.689e02p-14, 0x1.5b7f8ap-19,
    0x1.5ae304p-25, 0x1.95a2bep-36, 0x1.40898cp-6, 0x1.26b5cep-7, -0x1.e5a6f8p-9, 0x1.da3692p-12,
    -0x1.7e1c4p-17, -0x1.5422e2p-21, -0x1.55a98cp-28, -0x1.811ee2p-38};
