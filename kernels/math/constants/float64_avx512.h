/* Written by generate.py. Do not edit. */
#define TABLE_BITS 4
#define ROUNDER ((real)0x1.8p+52)
#define TABLE_ROUNDER ((real)0x1.8p+48)
#define MIN_SUBNORMAL ((real)0x0.0000000000001p-1022)
#define MIN_NORMAL ((real)0x1p-1022)
#define TOP_BINADE ((real)0x1p+1023)
#define MAX_FINITE ((real)0x1.fffffffffffffp+1023)
#define SMALL ((real)0x1p-800)
#define LARGE ((real)0x1p+800)
#define ROOT_OF_LARGE ((real)0x1p+400)
#define LN2_HI ((real)0x1.62e42ffp-1)
#define LN2_LO ((real)-0x1.718432a1b0e26p-35)
#define INV_LN2 ((real)0x1.71547652b82fep+0)
static const real EXP_TABLE[] __attribute__((aligned(64))) = {
    0x1p+0, 0x1.fb5586cf9890fp-1, 0x1.f72b83c7d517bp-1, 0x1.f387a6e756238p-1, 0x1.f06fe0a31b715p-1,
    0x1.edea64c123422p-1, 0x1.ebfdad5362a27p-1, 0x1.eab07dd485429p-1, 0x1.ea09e667f3bcdp-1,
    0x1.ea11473eb0187p-1, 0x1.eace5422aa0dbp-1, 0x1.ec49182a3f09p-1, 0x1.ee89f995ad3adp-1,
    0x1.f199bdd85529cp-1, 0x1.f5818dcfba487p-1, 0x1.fa4afa2a490dap-1, 0, 0x1.79aa65d837b6cp-54,
    -0x1.01b15eaa59348p-55, 0x1.68efde3a8a894p-54, 0x1.34d754db0abb6p-55, 0x1.59f48a72a4c6dp-55,
    0x1.690cebb7aafbp-56, 0x1.063e1e21c5409p-54, -0x1.3b3efbf5e2229p-54, -0x1.b32dcb94da51dp-56,
    0x1.db72fc1f0eab4p-55, 0x1.1affc2b91ce27p-56, 0x1.c1a7792cb3387p-55, 0x1.36eae30af0cb3p-56,
    0x1.4a385a63d07a7p-56, -0x1.ff7128fd391f1p-55};
static const real EXP_POLY[] __attribute__((aligned(64))) = {
    0x1p+0, 0x1.fffffffffff76p-2, 0x1.555555548372dp-3, 0x1.5555555bf61afp-5, 0x1.111242f6d32f1p-7,
    0x1.6c12d28b4d43ep-10};
static const real EXP2_POLY[] __attribute__((aligned(64))) = {
    0x1.62e42fefa39fdp-1, 0x1.ebfbdff82c55ep-3, 0x1.c6b08d6e8cd5p-5, 0x1.3b2ab6fdb6091p-7,
    0x1.5d89bd5cd2506p-10, 0x1.430860cae2d28p-13};
static const real EXPM1_POLY[] __attribute__((aligned(64))) = {
    0x1.0000000000003p-1, 0x1.5555555555551p-3, 0x1.555555549e08fp-5, 0x1.1111111153952p-7,
    0x1.6c182c6b90fa4p-10, 0x1.a01a6ca1a30bbp-13};
#define EXP_MODERATE ((real)0x1.24p+5)
#define EXP_NORMAL ((real)0x1.622p+9)
#define EXP_LIMIT ((real)0x1.5ep+9)
#define EXP2_LIMIT ((real)0x1.f9p+9)
#define EXP_SATURATED ((real)0x1.7cp+9)
#define EXP_HALF_WAY ((real)0x1p+9)
#define COMPLEX_EXP_LIMIT ((real)0x1.c2p+8)
#define TINY_ANGLE ((real)0x1p-300)
#define ANGLE_LIFT ((real)0x1.9p+7)
#define EXPM1_FLOOR ((real)-0x1.4p+5)
static const real SINH_POLY[] __attribute__((aligned(64))) = {
    0x1.5555555555556p-3, 0x1.111111111103dp-7, 0x1.a01a01a031fe9p-13, 0x1.71de3a3ff40b2p-19,
    0x1.ae646b9dc186bp-26, 0x1.6118c0293bdcp-33, 0x1.b53818fee2697p-41};
#define LOG_OF_2_HI ((real)0x1.62e42fefa38p-1)
#define LOG_OF_2_LO ((real)0x1.ef35793c7673p-45)
static const real LOG_TABLE[] __attribute__((aligned(64))) = {
    0, 0x1.08598b59e4p-4, 0x1.1178e8227ep-3, 0x1.a93ed3c8aep-3, 0x1.f991c6cb3cp-3,
    0x1.269621134ep-2, 0x1.522ae0738ap-2, 0x1.7fafa3bd81p-2, 0x1.af5295248dp-2, 0x1.e148a1a272p-2,
    0x1.0ae76e2d058p-1, 0x1.0ae76e2d058p-1, 0x1.269621134d8p-1, 0x1.43d9ff2f92p-1,
    0x1.62e42fefa38p-1, 0x1.62e42fefa38p-1, 0x1p+0, 0x1.ep-1, 0x1.cp-1, 0x1.ap-1, 0x1.9p-1,
    0x1.8p-1, 0x1.7p-1, 0x1.6p-1, 0x1.5p-1, 0x1.4p-1, 0x1.3p-1, 0x1.3p-1, 0x1.2p-1, 0x1.1p-1,
    0x1p-1, 0x1p-1, 0, -0x1.7e5dd7009902cp-46, 0x1.1ef78ce2d07f2p-45, -0x1.8724350562169p-45,
    -0x1.90d04cd7cc834p-44, -0x1.1b61f10522625p-44, 0x1.ebe708164c759p-45, 0x1.46fb79bf6d4cbp-44,
    -0x1.17cc552774458p-45, 0x1.b36537e3375b2p-44, -0x1.82de51de06076p-44, -0x1.82de51de06076p-44,
    0x1.c93c1df5bb3b6p-44, 0x1.e267b0b7efae1p-44, 0x1.ef35793c7673p-45, 0x1.ef35793c7673p-45};
static const real LOG_POLY[] __attribute__((aligned(64))) = {
    -0x1.0000000000007p-1, 0x1.5555555555561p-2, -0x1.ffffffffdbf6ap-3, 0x1.9999999979e97p-3,
    -0x1.555556218da23p-3, 0x1.249249dc3e4cbp-3, -0x1.fffc54e1a5acfp-4, 0x1.c7191a8399befp-4,
    -0x1.9d46fd091d628p-4, 0x1.77bd4a09f2c92p-4};
#define LOG2_SLOPE ((real)0x1.71547652b82fep+0)
static const real LOG2_TABLE[] __attribute__((aligned(64))) = {
    0, 0x1.7d60496cfcp-4, 0x1.8a8980abfcp-3, 0x1.32bfee370fp-2, 0x1.6cb0f6865dp-2,
    0x1.a8ff971811p-2, 0x1.e7df5fe539p-2, 0x1.14c560fe688p-1, 0x1.37222bb7078p-1, 0x1.5b2c3da197p-1,
    0x1.810fa51bf68p-1, 0x1.810fa51bf68p-1, 0x1.a8ff9718108p-1, 0x1.d338120a6ep-1, 0x1p+0, 0x1p+0,
    0x1p+0, 0x1.ep-1, 0x1.cp-1, 0x1.ap-1, 0x1.9p-1, 0x1.8p-1, 0x1.7p-1, 0x1.6p-1, 0x1.5p-1,
    0x1.4p-1, 0x1.3p-1, 0x1.3p-1, 0x1.2p-1, 0x1.1p-1, 0x1p-1, 0x1p-1, 0, -0x1.2ce6312ebb81dp-46,
    -0x1.66cccab240e9p-46, -0x1.979a5db68721dp-46, -0x1.c57f2495fb7fap-44, -0x1.6879fa00b120ap-44,
    -0x1.532c412ba94dbp-44, 0x1.7c407050799bfp-44, -0x1.c22d2cad415aep-44, 0x1.1d406db502403p-44,
    -0x1.0144751b3314fp-44, -0x1.0144751b3314fp-44, 0x1.2f0c0bfe9dbecp-44, -0x1.3167ccc538261p-44,
    0, 0};
static const real LOG2_POLY[] __attribute__((aligned(64))) = {
    0x1.77c962a970f2p-56, -0x1.71547652b8309p-1, 0x1.ec709dc3a040ep-2, -0x1.715476529d388p-2,
    0x1.2776c50ee2a64p-2, -0x1.ec709ef014f23p-3, 0x1.a61763b2ff99bp-3, -0x1.7151c9fbd46e2p-3,
    0x1.4848a795b89ffp-3, -0x1.2a20aa11791c2p-3, 0x1.0f0b665570354p-3};
#define LOG10_OF_2_HI ((real)0x1.34413509f8p-2)
#define LOG10_OF_2_LO ((real)-0x1.80433b83b532ap-44)
#define LOG10_SLOPE ((real)0x1.bcb7b1526e50ep-2)
static const real LOG10_TABLE[] __attribute__((aligned(64))) = {
    0, 0x1.cb38fccd9p-6, 0x1.db11ed7668p-5, 0x1.715d0ce368p-4, 0x1.b721cd1714p-4, 0x1.ffbfc2bbc8p-4,
    0x1.25ba8215bp-3, 0x1.4d43f8275ap-3, 0x1.76a45cbb7ep-3, 0x1.a209a84fbcp-3, 0x1.cfa8e765ccp-3,
    0x1.cfa8e765ccp-3, 0x1.ffbfc2bbc8p-3, 0x1.194b3bdef7p-2, 0x1.34413509f8p-2, 0x1.34413509f8p-2,
    0x1p+0, 0x1.ep-1, 0x1.cp-1, 0x1.ap-1, 0x1.9p-1, 0x1.8p-1, 0x1.7p-1, 0x1.6p-1, 0x1.5p-1,
    0x1.4p-1, 0x1.3p-1, 0x1.3p-1, 0x1.2p-1, 0x1.1p-1, 0x1p-1, 0x1p-1, 0, -0x1.00925a535ae72p-44,
    0x1.5fa196e1e0ddap-44, -0x1.41149840eaa65p-46, 0x1.7e295f660b9dap-44, -0x1.ff229f20ed3d2p-46,
    -0x1.007bf2d8bf07ap-44, 0x1.20ca9a2bcc728p-45, 0x1.bfb1de334b1cbp-45, 0x1.fef311f12b358p-44,
    -0x1.2386ad8b819b8p-45, -0x1.2386ad8b819b8p-45, -0x1.ff229f20ed3d2p-45, -0x1.1881d6fbdee94p-44,
    -0x1.80433b83b532ap-44, -0x1.80433b83b532ap-44};
static const real LOG10_POLY[] __attribute__((aligned(64))) = {
    0x1.95634f1e71bd6p-57, -0x1.bcb7b1526e51bp-3, 0x1.287a7636f4368p-3, -0x1.bcb7b1524e3eap-4,
    0x1.63c627750a103p-4, -0x1.287a76eaa5f3ep-4, 0x1.fc3fa75246ea7p-5, -0x1.bcb47c22a9ce7p-5,
    0x1.8b4b0d68e0a66p-5, -0x1.66fa1337e0c59p-5, 0x1.465ca3603ccfdp-5};
#define INVERSE_BITS 20
#define POW_BITS 5
static const real POW_TABLE[] __attribute__((aligned(64))) = {
    0, 0x1.0415d89e78p-5, 0x1.08598b59e4p-4, 0x1.4d3115d208p-4, 0x1.da72763844p-4,
    0x1.365fcb015ap-3, 0x1.5bf406b544p-3, 0x1.823c16551ap-3, 0x1.d1037f2656p-3, 0x1.f991c6cb3cp-3,
    0x1.1178e8227ep-2, 0x1.269621134ep-2, 0x1.3c25277333p-2, 0x1.522ae0738ap-2, 0x1.68ac83e9c7p-2,
    0x1.7fafa3bd81p-2, 0x1.973a343135p-2, 0x1.af5295248dp-2, 0x1.c7ff9c7455p-2, 0x1.e148a1a272p-2,
    0x1.fb358af7a5p-2, 0x1.fb358af7a5p-2, 0x1.0ae76e2d058p-1, 0x1.188ee40f24p-1, 0x1.188ee40f24p-1,
    0x1.269621134d8p-1, 0x1.35028ad9d9p-1, 0x1.35028ad9d9p-1, 0x1.43d9ff2f92p-1, 0x1.43d9ff2f92p-1,
    0x1.5322e268678p-1, 0x1.62e42fefa38p-1, 0x1p+0, 0x1.fp-1, 0x1.ep-1, 0x1.d8p-1, 0x1.c8p-1,
    0x1.b8p-1, 0x1.bp-1, 0x1.a8p-1, 0x1.98p-1, 0x1.9p-1, 0x1.88p-1, 0x1.8p-1, 0x1.78p-1, 0x1.7p-1,
    0x1.68p-1, 0x1.6p-1, 0x1.58p-1, 0x1.5p-1, 0x1.48p-1, 0x1.4p-1, 0x1.38p-1, 0x1.38p-1, 0x1.3p-1,
    0x1.28p-1, 0x1.28p-1, 0x1.2p-1, 0x1.18p-1, 0x1.18p-1, 0x1.1p-1, 0x1.1p-1, 0x1.08p-1, 0x1p-1, 0,
    -0x1.dddc7f461c516p-44, -0x1.7e5dd7009902cp-46, -0x1.53a2582f4e1efp-48, 0x1.a89401fa71733p-46,
    -0x1.fd3a0afb9691bp-44, -0x1.27023eb68981cp-46, 0x1.e0ddb9a631e83p-46, -0x1.84a7e75b6f6e4p-47,
    -0x1.90d04cd7cc834p-44, 0x1.1ef78ce2d07f2p-44, -0x1.1b61f10522625p-44, 0x1.83b54b606bd5cp-46,
    0x1.ebe708164c759p-45, -0x1.7af966c548a3p-44, 0x1.46fb79bf6d4cbp-44, 0x1.ab73b16bf4984p-44,
    -0x1.17cc552774458p-45, 0x1.324911f56db29p-44, 0x1.b36537e3375b2p-44, -0x1.def40b87d36d9p-44,
    -0x1.def40b87d36d9p-44, -0x1.82de51de06076p-44, -0x1.accec41d52e6cp-44, -0x1.accec41d52e6cp-44,
    0x1.c93c1df5bb3b6p-44, -0x1.bd1f01ab60655p-44, -0x1.bd1f01ab60655p-44, 0x1.e267b0b7efae1p-44,
    0x1.e267b0b7efae1p-44, 0x1.5ccc45d257531p-47, 0x1.ef35793c7673p-45};
static const real POW_POLY[] __attribute__((aligned(64))) = {
    0x1.555555555554cp-2, -0x1.ffffffffffef5p-3, 0x1.99999999ebf0fp-3, -0x1.5555555850e8p-3,
    0x1.2492420c5d254p-3, -0x1.ffffaccaca79cp-4, 0x1.c798259ffaf6ap-4, -0x1.9b245d54f5824p-4};
#define TRIG_LIMIT ((real)0x1p+32)
#define INV_QUARTER ((real)0x1.45f306dc9c883p-1)
#define QUARTER_1 ((real)0x1.921fb54442d18p+0)
#define QUARTER_2 ((real)0x1.1a62633145c07p-54)
#define QUARTER_3 ((real)-0x1.f1976b7ed8fbcp-110)
#define TURN_ROW_BITS 5
#define TURN_BITS 5
static const real TURN_TABLE[] __attribute__((aligned(64))) = {
    0x1p-53, 0x1.45f306dcp-22, -0x1.9f246c6efab58p-3, 0x1.054a7f09d5f48p-3, 0x1.d5f47d4d37704p-3,
    -0x1.6447e493ad4cep-2, 0x1.4acc9e21c821p-4, 0x1.c820ff28b1d6p-4, -0x1.d38a84288753cp-2,
    -0x1.0ea79236e4718p-3, 0x1.1b8e909374b8p-3, 0x1.ba5c00c925dd4p-2, 0x1.25dd413a3243ap-2,
    -0x1.cdbc603c429c6p-2, -0x1.0a71a76b2c608p-4, 0x1.34e7dd1046beap-2, 0x1.1afa975da2428p-4,
    -0x1.2edec598e3f64p-3, -0x1.c7eca5d040df8p-4, -0x1.037d8cdc538cp-6, -0x1.c538cf9598c16p-2,
    -0x1.98c16c6f740e8p-2, 0x1.17e2ef7e4a0ecp-3, -0x1.b5f13801dap-3, -0x1.da00087e99fcp-3,
    0x1.6603fbcbc462cp-3, 0x1.e2316b414da3ep-2, 0x1.4da3eda6cfd9ep-2, -0x1.30261b069ec92p-2,
    0x1.6136e9e8c7ecep-2, 0x1.8fd9a797fa8b4p-3, -0x1.5d28ad84538p-9, -0x1.7419f246c6efap-55,
    0x1.391054a7f09d6p-55, -0x1.ec541705659p-60, -0x1.596447e493adp-58, -0x1.24eb53361de38p-56,
    0x1.e21c820ff28bp-56, -0x1.ae9c54214438p-61, -0x1.0a21d4f246dc8p-56, -0x1.236e4716f6c8cp-55,
    0x1.09374b801924cp-55, 0x1.924bba827464p-59, 0x1.3a32439fc3bdp-58, -0x1.e214e34ed658p-61,
    -0x1.3b5963045df72p-55, -0x1.77dca0ad144b8p-57, 0x1.75da24274ce38p-56, -0x1.6638fd94ba08p-57,
    -0x1.2e8206fb19b8ap-55, 0x1.cc8eb1cc1a99cp-56, -0x1.f2b3182d8dee8p-55, -0x1.8dee81d1081b6p-55,
    -0x1.081b5f13801dap-55, 0x1.ff897ffde0598p-57, -0x1.0fd33f8086878p-56, -0x1.0d0ee74a5f59p-57,
    0x1.6829b47db4dap-55, 0x1.b4d9fb3c9f2c2p-55, 0x1.3e584dba7a32p-56, 0x1.3d18fd9a797fap-55,
    -0x1.8680574a2b612p-55, 0x1.d49eeb1faf97cp-55, -0x1.41a0e84c2f8c8p-57, -0x1.6b01ec5417056p-108,
    -0x1.70565911f924p-112, -0x1.1f924eb53361ep-108, -0x1.3361de37df00ep-108, 0x1.07f9458eaf7bp-111,
    0x1.d5ef5de2b0dbap-108, -0x1.4f246dc8e2deep-108, -0x1.c5bdb22d1ff9cp-109,
    0x1.700324977504ep-108, -0x1.15f62e6de302p-109, 0x1.0e7f0ef58e58ap-108, 0x1.8e5894d39f744p-108,
    -0x1.822efb9415a28p-110, -0x1.0568a25dbd8b4p-108, -0x1.bd8b31c7eca5ep-108,
    0x1.35a2fbf209ccp-112, -0x1.bec66e29c67ccp-109, -0x1.c67cacc60b638p-109, 0x1.f49c845f8bbep-109,
    -0x1.d1081b5f138p-111, 0x1.d8ffc4bffefp-112, -0x1.0fd33f8086p-120, 0x1.fde5e2316b4p-114,
    0x1.8b5a0a6d1f6d4p-109, -0x1.704964c0986c2p-108, -0x1.30d834f648b0cp-109,
    0x1.b74f463f669e4p-109, -0x1.32c3402ba5158p-110, 0x1.16ba93dd63f6p-108, 0x1.63f5f2f8bd9e8p-108,
    0x1.7b3d0739f78a4p-109, 0x1.f78a5292ea6cp-109, -0x1.6447e493ad4ccp-162, -0x1.d6a66c3bc6fbep-161,
    0x1.c820ff28b1d6p-164, 0x1.163abdebbc562p-161, -0x1.0ea79236e4718p-163, -0x1.b91c5bdb22d2p-161,
    0x1.ba5c00c925dd4p-162, 0x1.25dd413a32438p-162, 0x1.1921cfe1deb1cp-161, 0x1.deb1cb129a73ep-161,
    -0x1.658c1177dca0ap-161, 0x1.1afa975da242p-164, -0x1.2edec598e3f68p-163, 0x1.c7026b45f7e42p-161,
    0x1.f7e413991d63ap-161, 0x1.1d639835339f4p-161, 0x1.339f49c845f8cp-161, 0x1.17e2ef7e4a0fp-163,
    -0x1.b5f13801dap-163, -0x1.da00087e99fcp-163, 0x1.6603fbcbc463p-163, -0x1.0ee74a5f592ep-161,
    0x1.4da3eda6cfdap-162, -0x1.30261b069ec9p-162, 0x1.6136e9e8c7eccp-162, 0x1.8fd9a797fa8b8p-163,
    0x1.fea2d7527bac8p-161, -0x1.84538141a0e84p-161, -0x1.a0e84c2f8c608p-161,
    0x1.ce7de294a4ba8p-163, 0x1.292ea6bfb5fb2p-161, -0x1.2813b81ca8bep-163};
#define SINE_COLUMNS 6
static const real SINE_TABLE[] __attribute__((aligned(64))) = {
    0x1.555555555554ap-3, -0x1.555555555554bp-5, 0x1.555555555554ap-3, -0x1.555555555554bp-5,
    0x1.555555555554ap-3, -0x1.555555555554bp-5, 0x1.555555555554ap-3, -0x1.555555555554bp-5,
    -0x1.111111110f9ddp-7, 0x1.6c16c16c15028p-10, -0x1.111111110f9ddp-7, 0x1.6c16c16c15028p-10,
    -0x1.111111110f9ddp-7, 0x1.6c16c16c15028p-10, -0x1.111111110f9ddp-7, 0x1.6c16c16c15028p-10,
    0x1.a01a019c36555p-13, -0x1.a01a019c91f9cp-16, 0x1.a01a019c36555p-13, -0x1.a01a019c91f9cp-16,
    0x1.a01a019c36555p-13, -0x1.a01a019c91f9cp-16, 0x1.a01a019c36555p-13, -0x1.a01a019c91f9cp-16,
    -0x1.71de35931faecp-19, 0x1.27e4f7f4000e3p-22, -0x1.71de35931faecp-19, 0x1.27e4f7f4000e3p-22,
    -0x1.71de35931faecp-19, 0x1.27e4f7f4000e3p-22, -0x1.71de35931faecp-19, 0x1.27e4f7f4000e3p-22,
    0x1.ae5e792d27267p-26, -0x1.1ee9dd9bff884p-29, 0x1.ae5e792d27267p-26, -0x1.1ee9dd9bff884p-29,
    0x1.ae5e792d27267p-26, -0x1.1ee9dd9bff884p-29, 0x1.ae5e792d27267p-26, -0x1.1ee9dd9bff884p-29,
    -0x1.5d97f1d86b9eep-33, 0x1.8fa77dd794842p-37, -0x1.5d97f1d86b9eep-33, 0x1.8fa77dd794842p-37,
    -0x1.5d97f1d86b9eep-33, 0x1.8fa77dd794842p-37, -0x1.5d97f1d86b9eep-33, 0x1.8fa77dd794842p-37};
#define TABLE_STEPS 8
static const real CIRCLE_TABLE[] __attribute__((aligned(64))) = {
    0, 0x1.8f8b89acf5cbcp-3, 0x1.87de32625345p-2, 0x1.1c73b528e66e2p-1, 0x1.6a09ebc017471p-1,
    0x1.a9b662dc7c49cp-1, 0x1.d906be4fbc8b8p-1, 0x1.f6297cff768c2p-1, 0x1p+0, 0x1.f6297cb45a5a8p-1,
    0x1.d906bb4cc8b41p-1, 0x1.a9b66186facaep-1, 0x1.6a09e10fd01e5p-1, 0x1.1c73b329ccef7p-1,
    0x1.87de23d7d65fbp-2, 0x1.8f8b83c68b354p-3, 0x1p+0, 0x1.f6297cb45a5a8p-1, 0x1.d906bb4cc8b41p-1,
    0x1.a9b66186facaep-1, 0x1.6a09e10fd01e5p-1, 0x1.1c73b329ccef7p-1, 0x1.87de23d7d65fbp-2,
    0x1.8f8b83c68b354p-3, 0, -0x1.8f8b89acf5cbcp-3, -0x1.87de32625345p-2, -0x1.1c73b528e66e2p-1,
    -0x1.6a09ebc017471p-1, -0x1.a9b662dc7c49cp-1, -0x1.d906be4fbc8b8p-1, -0x1.f6297cff768c2p-1, 0,
    0x1.80fc97ap-25, 0x1.13ee1777p-23, 0x1.deab83ep-25, 0x1.e3b5ce1bp-23, 0x1.100c6ep-26,
    0x1.c770187ep-24, 0x1.eefp-40, 0, 0x1.80fc97ap-25, 0x1.13ee1777p-23, 0x1.deab83ep-25,
    0x1.e3b5ce1bp-23, 0x1.100c6ep-26, 0x1.c770187ep-24, 0x1.eefp-40};
static const real TAN_TABLE[] __attribute__((aligned(64))) = {
    0, -0x1.975f5e056bb24p-3, -0x1.a827999fe4344p-2, -0x1.561b82ab822e7p-1, -0x1p+0,
    -0x1.0000000001eefp+0, -0x1.000000000cd4p+0, -0x1.000000000f778p+0, -0x1p+0,
    -0x1.000000000f778p+0, -0x1.000000000cd4p+0, -0x1.0000000001eefp+0, -0x1p+0,
    -0x1.561b82ab822e7p-1, -0x1.a827999fe4344p-2, -0x1.975f5e056bb24p-3, 0x1p+0,
    0x1.000000000f778p+0, 0x1.000000000cd4p+0, 0x1.0000000001eefp+0, 0x1p+0, 0x1.561b82ab822e7p-1,
    0x1.a827999fe4344p-2, 0x1.975f5e056bb24p-3, 0, -0x1.975f5e056bb24p-3, -0x1.a827999fe4344p-2,
    -0x1.561b82ab822e7p-1, -0x1p+0, -0x1.0000000001eefp+0, -0x1.000000000cd4p+0,
    -0x1.000000000f778p+0};
static const real SIN_POLY[] __attribute__((aligned(64))) = {
    -0x1.5555555555555p-3, 0x1.111111110f60dp-7, -0x1.a01a010b0a2cdp-13, 0x1.71caef6f2b2fp-19};
static const real COS_POLY[] __attribute__((aligned(64))) = {
    -0x1.ffffffffffffdp-2, 0x1.555555554f732p-5, -0x1.6c16c085c80e6p-10, 0x1.9ffe38fa6ca86p-16};
static const real TAN_POLY[] __attribute__((aligned(64))) = {
    0x1.55555555555dp-2, 0x1.11111110b5e0dp-3, 0x1.ba1ba471089bep-5, 0x1.664acd509703dp-6,
    0x1.25c569eb15dfap-7};
#define HALF_PI_HI ((real)0x1.921fb54442d18p+0)
#define HALF_PI_LO ((real)0x1.1a62633145c07p-54)
static const real ASIN_POLY[] __attribute__((aligned(64))) = {
    0x1.5555555555401p-5, 0x1.3333333362becp-8, 0x1.6db6db49766cp-11, 0x1.f1c72a1f5de78p-14,
    0x1.6e8a23a7c950fp-16, 0x1.1c693c5c7c371p-18, 0x1.c72f846315e8ep-21, 0x1.8d8aacae76737p-23,
    0x1.b5ee65cee0561p-26, 0x1.394b853ea5aa4p-26, -0x1.ff7df02f09fb8p-29, 0x1.0216d656d1668p-29};
#define ATAN_ROW_BITS 1
#define ATAN_FIRST ((real)0x1p-4)
#define ATAN_LAST ((real)0x1.8p+3)
static const real ATAN_TABLE[] __attribute__((aligned(64))) = {
    0x1.33333333332ffp+1, 0x1.b3333333332e3p+1, 0x1.3333333333328p+2, 0x1.b333333333321p+2,
    0x1.333333333332dp+3, 0x1.7ffffffffffdap+4, 0, 0x1.b333333333232p-4, 0x1.33333333331e8p-3,
    0x1.b3333333332f7p-3, 0x1.33333333332aap-2, 0x1.b3333333332fbp-2, 0x1.3333333333301p-1,
    0x1.b3333333332c5p-1, 0x1.33333333332fbp+0, 0x1.b333333333328p+0, 0x1.2d0ead6066386p+0,
    0x1.48e50a711c89p+0, 0x1.5d8aea74f1178p+0, 0x1.6cbea6149371ep+0, 0x1.778d92c06c36ep+0,
    0x1.87769eb8e956ap+0, 0, 0x1.b192c63baebap-4, 0x1.30ed367d7cbcp-3, 0x1.acd23fb7f682p-3,
    0x1.2a73a661eae88p-2, 0x1.9b83fa9fea98p-2, 0x1.14b1dd5f90cbcp-1, 0x1.68b3722c4af74p-1,
    0x1.c08aae496ef78p-1, 0x1.0a00a3bce369cp+0};
static const real ATAN_POLY[] __attribute__((aligned(64))) = {
    -0x1.555555555554ep-2, 0x1.99999999955bp-3, -0x1.2492491e15709p-3, 0x1.c71c687ac36bap-4,
    -0x1.74598bd507b33p-4, 0x1.3a55cc74ff8dap-4, -0x1.f8bc344401914p-5};
#define HYPOT_SCALE ((real)0x1p+700)
#define HYPOT_REACH ((real)0x1p+399)
#define CBRT_UNIT ((real)0x1p+52)
#define CBRT_SCALE ((real)0x1p-358)
#define CBRT_OFFSET ((real)0x1.54fbc36p+30)
static const real CBRT_GUESS_POLY[] __attribute__((aligned(64))) = {
    0x1.55550b271d4a9p-2, 0x1.c9d741085516fp-3, 0x1.649d98a4e03c9p-3};
static const real CBRT_POLY[] __attribute__((aligned(64))) = {
    0x1.5555555555499p-1, 0x1.1c71c719f0a65p-1, 0x1.f9b7f8b4d267cp-2};
#define ERF_SATURATED ((real)0x1.7cp+2)
#define ERF_DENSITY ((real)0x1.4dee89c1443b1p+1)
#define ERF_BITS 4
#define ERF_COLUMNS 15
static const real ERF_TABLE[] __attribute__((aligned(64))) = {
    0, 0x1.8882e4667750ap-2, 0x1.8882e46677519p-1, 0x1.26622b4cd97d8p+0, 0x1.8882e4667751fp+0,
    0x1.eaa39d801525cp+0, 0x1.26622b4cd97c5p+1, 0x1.577287d9a863ap+1, 0x1.8882e46676f3cp+1,
    0x1.b99340f341401p+1, 0x1.eaa39d7fe08d7p+1, 0x1.0dd9fd0630cf4p+2, 0x1.26622b1f99266p+2,
    0x1.3eea4ee0a6688p+2, 0x1.57725202507d2p+2, 0x1.6fbc5f8edcd37p+2, 0, 0x1.a62236883aa64p-2,
    0x1.71840544a164bp-1, 0x1.cace332d11989p-1, 0x1.f0926bb6a2059p-1, 0x1.fc8f3b5761bacp-1,
    0x1.ff6a10b4457f7p-1, 0x1.ffec9dc82211p-1, 0x1.fffe1aa0b346cp-1, 0x1.ffffdc2df6094p-1,
    0x1.fffffe0278555p-1, 0x1.ffffffeab7e67p-1, 0x1.ffffffff552b8p-1, 0x1.fffffffffbfb9p-1,
    0x1.ffffffffffedep-1, 0x1.ffffffffffffcp-1, 0x1p+0, 0x1.f2c97126090c9p-1, 0x1.40fc375082b7bp-1,
    0x1.33f072a96918cp-2, 0x1.b868699bd890bp-4, 0x1.d57d174a9abf4p-6, 0x1.750e931d649adp-8,
    0x1.b9e94d9b02329p-11, 0x1.86306bf26f57bp-14, 0x1.00ccd50505a9p-17, 0x1.f7e9a494215f5p-22,
    0x1.70860c24c5cbfp-26, 0x1.91c706ebd7aacp-31, 0x1.46828faa9997ep-36, 0x1.8b99623c68493p-42,
    0x1.7525db733e483p-48, 0x1.06eba8214db69p-3, 0x1.271b27b76eceap-52, 0x1.3bccc4c90633bp-51,
    -0x1.eb11b8a88684ap-52, -0x1.bdba7c39c6b1dp-54, 0x1.659bdab011e72p-53, -0x1.9acac10854b89p-58,
    -0x1.f81e8389cf8fep-56, 0x1.d592b74cbc9f8p-60, 0x1.a657ee164e3adp-59, 0x1.5bbea96c0e762p-63,
    -0x1.5280de89e2ba2p-63, -0x1.4917e4f0ae3eap-65, -0x1.226ead3ff5692p-68, -0x1.2cb5162c1811fp-72,
    -0x1.896d7eec53529p-77, -0x1.984d31b21241ep-48, -0x1.7e61be4860598p-2, -0x1.ec2653287a69dp-2,
    -0x1.621c39d047ccdp-2, -0x1.51a087d4c4d9cp-3, -0x1.c1e6bf099eabbp-5, -0x1.acfdcba182b21p-7,
    -0x1.286ea5b080176p-9, -0x1.2b20d300ac1e2p-12, -0x1.baf491bb31e32p-16, -0x1.e2e3a266aa1b5p-20,
    -0x1.8476a8a051831p-24, -0x1.ce04a3d17249bp-29, -0x1.96c1066730b61p-34, -0x1.095d95d2d52f6p-39,
    -0x1.0c01ec5eb9d1cp-45, -0x1.812746b034439p-2, -0x1.d59edccf88fd1p-3, 0x1.2c4fb35b6f793p-5,
    0x1.51a54faf90d38p-3, 0x1.0fb58ee3f45c2p-3, 0x1.f097f45dfd16dp-5, 0x1.29c96f74c893bp-6,
    0x1.ed6db7a2a9843p-9, 0x1.21801e995099fp-11, 0x1.e7f854d2bd6aep-15, 0x1.29ff3e320754fp-18,
    0x1.094f84e693ec2p-22, 0x1.59d2da687cad6p-27, 0x1.4b02a7b29d185p-32, 0x1.d270aa10b0de7p-38,
    0x1.f989d76c003e5p-44, -0x1.a0389445f5dfap-35, 0x1.58ed402932p-3, 0x1.2b525354e65fap-3,
    0x1.4f813a0b1050ap-6, -0x1.7f067f0dc3b71p-5, -0x1.45e888fddd3eep-5, -0x1.0eefe58ac87c9p-6,
    -0x1.19959a9779784p-8, -0x1.8a05665ee45e8p-11, -0x1.7ff005f3594ddp-14, -0x1.0971af8464994p-17,
    -0x1.077adcea1aa6bp-21, -0x1.7a6c9241fcc6p-26, -0x1.8b698cf48e621p-31, -0x1.2dd40e73c13e9p-36,
    -0x1.5fed8acd33ae3p-42, 0x1.ce2f22100fc8cp-4, 0x1.6000600321735p-5, -0x1.c93d97b9c3721p-5,
    -0x1.e2562fd599039p-5, -0x1.6c916b60898acp-7, 0x1.937bdda9c0a09p-7, 0x1.3fd2fbf799078p-7,
    0x1.c867c2c0803ccp-9, 0x1.8c748c75bd38bp-11, 0x1.c89bceff06ee3p-14, 0x1.6a4ab73dff2a7p-17,
    0x1.9494cdf082183p-21, 0x1.42319d5f8118p-25, 0x1.713ef8feb7b2ap-30, 0x1.32739ba7e2dbfp-35,
    0x1.8177caa1ac42cp-41, -0x1.2489e18f6ef58p-25, -0x1.9ce5b6a3c2075p-5, -0x1.94dd76229d629p-6,
    0x1.184d807a084cfp-6, 0x1.29713e7af9562p-6, 0x1.6779888e2dc79p-9, -0x1.92bd6905d8558p-9,
    -0x1.0207271ce647p-9, -0x1.2c2b9b9615da5p-11, -0x1.a6afe4c678395p-14, -0x1.881e0e92caa1ap-17,
    -0x1.f25e43f93f6d1p-21, -0x1.bb8bd8551878ap-25, -0x1.184d1b49c3621p-29, -0x1.fbeeadd5aaad4p-35,
    -0x1.59ae64eab5be1p-40, -0x1.b82afa1c4664ap-6, -0x1.34b90edd68c8cp-8, 0x1.3269c9a8c80bp-6,
    0x1.132e0b0b2e718p-7, -0x1.5b99615e0a244p-8, -0x1.228eb21c19217p-8, -0x1.3f9cf6f22164p-12,
    0x1.6491dbac92412p-11, 0x1.5131ec6da7c9fp-12, 0x1.33e8a5f1b9975p-14, 0x1.572d827f4db35p-17,
    0x1.f80dbd161187ep-21, 0x1.fa34a4ae0557ap-25, 0x1.631f8f29eb7f9p-29, 0x1.60ed3e4ef9624p-34,
    0x1.04d3717573babp-39, -0x1.097e16ba047c6p-18, 0x1.70b443bc2ac6p-7, 0x1.c07ee4e8add4bp-10,
    -0x1.8e7a9ff2186cbp-8, -0x1.e6d8db94ab52cp-10, 0x1.92cf495f0865bp-10, 0x1.b516d83681de2p-11,
    -0x1.204c44997ccdcp-15, -0x1.03b6f0cd48e24p-13, -0x1.5df6202e5ee19p-15, -0x1.e9ab86c1b023ep-18,
    -0x1.a88852bbc963bp-21, -0x1.e70e0f514f2fap-25, -0x1.7e5458ab96559p-29, -0x1.a30cd9e8f5d2ap-34,
    -0x1.5195f74f15493p-39, 0x1.57cda18099479p-8, -0x1.6290cd57d7f4p-15, -0x1.0165dad668c74p-8,
    -0x1.4d2203b7129f8p-14, 0x1.b437ac4d6f054p-10, 0x1.b3adf856cd3p-13, -0x1.80a26b563179cp-12,
    -0x1.d4cb5d03749a3p-14, 0x1.6ed03e99426dap-16, 0x1.2920683034d1p-16, 0x1.1ba6e3d55c844p-18,
    0x1.2bb73c86b6f99p-21, 0x1.8f35dcb72438ap-25, 0x1.61f20904a35d3p-29, 0x1.ae53f95176176p-34,
    0x1.7b55a0355035fp-39, -0x1.3813c04e9ddabp-14, -0x1.05c1511a812f6p-9, 0x1.3857679c43fd7p-12,
    0x1.20232014efd72p-10, -0x1.79a0aeff81df3p-13, -0x1.71ec132d652f7p-12, 0x1.580caa01afdb6p-16,
    0x1.152ff040d92fbp-14, 0x1.20e6b8878776bp-17, -0x1.423ef11815fc1p-18, -0x1.04d0cd6d6e84bp-19,
    -0x1.629eeeb4a2ca4p-22, -0x1.18c6189163ccap-25, -0x1.1cf2871f4578p-29, -0x1.83b27006e1a61p-34,
    -0x1.792e87bbfb16fp-39, -0x1.7cb95973d896ep-11, 0x1.291fc699637d7p-13, 0x1.36d39d14420ep-11,
    -0x1.b9ba9646bc4adp-13, -0x1.cedb5c47b68fdp-13, 0x1.6b2b6f5b7fe52p-14, 0x1.b04fba845b019p-15,
    -0x1.c603cf32ac8efp-17, -0x1.19edfd365d929p-17, 0x1.2ca76abfad7fcp-24, 0x1.628782fbd15d2p-21,
    0x1.6042cec4ea40ap-23, 0x1.5c2d59b4776ddp-26, 0x1.a0c0f36a41841p-30, 0x1.44b8bd1e74c49p-34,
    0x1.61efe30e93eafp-39, -0x1.68fc471b3d633p-15, 0x1.304a3d7d78313p-12, -0x1.efeec5347f626p-14,
    -0x1.0521f71086deap-13, 0x1.5a06b59e02957p-14, 0x1.a9bcac90b4b58p-16, -0x1.7a980062f3ba4p-16,
    -0x1.05bc7961d595cp-18, 0x1.8a618e18863ddp-19, 0x1.69b7e8742c9dfp-21, -0x1.0d75ff50500dcp-23,
    -0x1.12fb2de23e1fap-24, -0x1.64793b88d0f27p-27, -0x1.fca91c4f24e86p-31, -0x1.c51e9746a81a6p-35,
    -0x1.0aec09b26c471p-39};
static const real ERF_SERIES_0[] __attribute__((aligned(64))) = {
    -0x1p+0, 0x1.5555555555555p-1, -0x1.5555555555555p-2, 0x1.1111111111111p-3,
    -0x1.6c16c16c16c17p-5};
static const real ERF_SERIES_1[] __attribute__((aligned(64))) = {
    -0x1.5555555555555p-2, 0x1p-1, -0x1.999999999999ap-2, 0x1.c71c71c71c71cp-3};
static const real ERF_SERIES_2[] __attribute__((aligned(64))) = {
    0x1.999999999999ap-4, -0x1.5555555555555p-3};
static const real ERF_SERIES_3[] __attribute__((aligned(64))) = {
    -0x1.8618618618618p-6};
#define TANH_SATURATED ((real)0x1.34p+4)
#define TANH_DENSITY ((real)0x1.8ed3fb366445bp+0)
static const real TANH_TABLE[] __attribute__((aligned(64))) = {
    0, 0x1.ecf6ddc519a75p-2, 0x1.9acdb8ceeabb9p-1, 0x1.1f90015da44c3p+0, 0x1.9acdb8ceeabe4p+0,
    0x1.1f90015da450fp+1, 0x1.71b92653d342ep+1, 0x1.c3e24b4a0236ap+1, 0x1.1f90015da4431p+2,
    0x1.71b92653d2f1p+2, 0x1.c3e24b4a013dcp+2, 0x1.0b05b8201290cp+3, 0x1.48a493d6fb56dp+3,
    0x1.9acdb5701bdd6p+3, 0x1.ecf53f027153ep+3, 0x1.1e9067763b478p+4, 0, 0x1.ca1c0416de603p-2,
    0x1.54a89dabf8a8fp-1, 0x1.9e0f51c96fee2p-1, 0x1.d8414d1de8b59p-1, 0x1.f4ac4d653cb1cp-1,
    0x1.fcd653c5af876p-1, 0x1.ff1f39555d0fcp-1, 0x1.ffdf35284cbefp-1, 0x1.fffd7bd3f6178p-1,
    0x1.ffffce9340cfcp-1, 0x1.fffffc35365a9p-1, 0x1.ffffffeb5e4f3p-1, 0x1.ffffffffe0e86p-1,
    0x1.ffffffffffd12p-1, 0x1.ffffffffffffbp-1};
static const real TANH_N[] __attribute__((aligned(64))) = {
    0x1.07ef8p+17, 0x1.0eb4p+14, 0x1.7ap+8, 0x1p+0};
static const real TANH_M[] __attribute__((aligned(64))) = {
    0x1.5feap+15, 0x1.5a8p+11, 0x1.bp+4};
