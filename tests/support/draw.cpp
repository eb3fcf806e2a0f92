#include "tests/support/pipeline.h"

namespace spirv_fix_f64::test {
namespace {

constexpr size_t kPixelBytes = 16;

class GraphicsPipeline : public Pipeline {
 public:
  GraphicsPipeline(const Device& device, const Drawing& drawing)
      : Pipeline(device), drawing_(drawing), area_{.extent = {drawing.width, drawing.height}} {
    const VkPipelineShaderStageCreateInfo stages[] = {
        AddStage(drawing.vertex, VK_SHADER_STAGE_VERTEX_BIT),
        AddStage(drawing.fragment, VK_SHADER_STAGE_FRAGMENT_BIT)};
    CreateRenderPass();
    CreateFramebuffer();
    CreatePipeline(stages);
  }

  void Record(VkCommandBuffer commands, const Buffer& pixels) const {
    const VkClearValue zero = {};
    const VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                         .renderPass = pass_,
                                         .framebuffer = framebuffer_,
                                         .renderArea = area_,
                                         .clearValueCount = 1,
                                         .pClearValues = &zero};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    RecordBinding(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, drawing_.arguments);
    for (const VertexInput& input : drawing_.vertex_inputs) {
      VkBuffer buffer = input.buffer->handle();
      const VkDeviceSize offset = 0;
      vkCmdBindVertexBuffers(commands, input.location, 1, &buffer, &offset);
    }
    vkCmdDraw(commands, drawing_.vertex_count, 1, 0, 0);
    vkCmdEndRenderPass(commands);
    const VkBufferImageCopy region = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                      .imageExtent = {drawing_.width, drawing_.height, 1}};
    vkCmdCopyImageToBuffer(commands, image_, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, pixels.handle(),
                           1, &region);
  }

 private:
  void CreateRenderPass() {
    const VkAttachmentDescription color = {.format = color_format_,
                                           .samples = VK_SAMPLE_COUNT_1_BIT,
                                           .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                           .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                           .finalLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
    const VkAttachmentReference target = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &target};
    const VkSubpassDependency before_copy = {
        .dstSubpass = VK_SUBPASS_EXTERNAL,
        .srcStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
        .dstStageMask = VK_PIPELINE_STAGE_TRANSFER_BIT,
        .srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT};
    pass_ = device_.Create(vkCreateRenderPass, vkDestroyRenderPass,
                           {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                            .attachmentCount = 1,
                            .pAttachments = &color,
                            .subpassCount = 1,
                            .pSubpasses = &subpass,
                            .dependencyCount = 1,
                            .pDependencies = &before_copy},
                           cleanup_);
  }

  void CreateFramebuffer() {
    image_ = device_.Create(
        vkCreateImage, vkDestroyImage,
        {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
         .imageType = VK_IMAGE_TYPE_2D,
         .format = color_format_,
         .extent = {drawing_.width, drawing_.height, 1},
         .mipLevels = 1,
         .arrayLayers = 1,
         .samples = VK_SAMPLE_COUNT_1_BIT,
         .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT},
        cleanup_);
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device_.handle(), image_, &needs);
    CheckVulkan(
        vkBindImageMemory(device_.handle(), image_, device_.Allocate(needs, 0, cleanup_), 0),
        "vkBindImageMemory");
    VkImageView view = device_.Create(vkCreateImageView, vkDestroyImageView,
                                      {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                       .image = image_,
                                       .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                       .format = color_format_,
                                       .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}},
                                      cleanup_);
    framebuffer_ = device_.Create(vkCreateFramebuffer, vkDestroyFramebuffer,
                                  {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                   .renderPass = pass_,
                                   .attachmentCount = 1,
                                   .pAttachments = &view,
                                   .width = drawing_.width,
                                   .height = drawing_.height,
                                   .layers = 1},
                                  cleanup_);
  }

  void CreatePipeline(std::span<const VkPipelineShaderStageCreateInfo> stages) {
    std::vector<VkVertexInputBindingDescription> bindings;
    std::vector<VkVertexInputAttributeDescription> attributes;
    for (const VertexInput& input : drawing_.vertex_inputs) {
      bindings.push_back({input.location, input.stride, VK_VERTEX_INPUT_RATE_VERTEX});
      attributes.push_back({input.location, input.location, input.format, 0});
    }
    const VkPipelineVertexInputStateCreateInfo vertex_input = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = static_cast<uint32_t>(bindings.size()),
        .pVertexBindingDescriptions = bindings.data(),
        .vertexAttributeDescriptionCount = static_cast<uint32_t>(attributes.size()),
        .pVertexAttributeDescriptions = attributes.data()};
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = drawing_.topology};
    const VkViewport viewport = {.width = static_cast<float>(drawing_.width),
                                 .height = static_cast<float>(drawing_.height),
                                 .maxDepth = 1};
    const VkPipelineViewportStateCreateInfo viewports = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .pViewports = &viewport,
        .scissorCount = 1,
        .pScissors = &area_};
    const VkPipelineRasterizationStateCreateInfo rasterization = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo multisample = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineColorBlendAttachmentState all_channels = {.colorWriteMask = 0xF};
    const VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &all_channels};
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = static_cast<uint32_t>(stages.size()),
        .pStages = stages.data(),
        .pVertexInputState = &vertex_input,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewports,
        .pRasterizationState = &rasterization,
        .pMultisampleState = &multisample,
        .pColorBlendState = &blend,
        .layout = CreateLayout(),
        .renderPass = pass_};
    VkPipeline pipeline = {};
    CheckVulkan(
        vkCreateGraphicsPipelines(device_.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
        "vkCreateGraphicsPipelines");
    Adopt(pipeline);
  }

  const Drawing& drawing_;
  VkRect2D area_;
  VkRenderPass pass_ = {};
  VkImage image_ = {};
  VkFramebuffer framebuffer_ = {};
};

}  // namespace

Buffer Draw(const Device& device, const Drawing& drawing) {
  const GraphicsPipeline pipeline(device, drawing);
  Buffer pixels(device, kPixelBytes * drawing.width * drawing.height);
  device.Submit([&](VkCommandBuffer commands) { pipeline.Record(commands, pixels); });
  return pixels;
}

}  // namespace spirv_fix_f64::test
